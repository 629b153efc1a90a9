#include "streaming/problem.hpp"

namespace treefold::cli {
namespace {

std::bitset<max_rank> axes_of_lines(const Computation& computation, int rank) {
  std::bitset<max_rank> along;
  if (!computation.axes) return along.set();
  for (const std::int64_t axis : *computation.axes) along.set(axis < 0 ? axis + rank : axis);
  return along;
}

}  // namespace

Problem::Problem(const Computation& asked, DType type, const Dims& array_shape, Layout array_layout)
    : computation(asked), in_type(type), result_type(asked.result_type(type)), layout(array_layout) {
  const auto asked_along = axes_of_lines(asked, array_shape.size());
  Dims axes;
  const auto add_axis = [&](std::int64_t extent, bool is_along) {
    if (is_along) axes.push_back(rank());
    along[rank()] = is_along;
    shape.push_back(extent);
  };
  for (int axis = 0; axis < array_shape.size(); ++axis) {
    if (array_shape[axis] == 1) continue;
    // Lines and results are in row-major order, so only in that layout are two neighbours as good as one.
    if (layout == Layout::row_major && rank() > 0 && along[rank() - 1] == asked_along[axis]) {
      shape.back() *= array_shape[axis];
    } else {
      add_axis(array_shape[axis], asked_along[axis]);
    }
  }
  if (axes.empty()) add_axis(1, true);
  if (computation.axes) computation.axes = axes;
}

std::int64_t Problem::in_bytes() const { return static_cast<std::int64_t>(size_in_bytes(in_type, shape)); }

std::int64_t Problem::result_bytes() const {
  return static_cast<std::int64_t>(size_in_bytes(result_type, result_extents(shape)));
}

Box Problem::result_of(Box box) const {
  for (int axis = 0; axis < rank(); ++axis) {
    if (is_scan() || !along[axis]) continue;
    box.start[axis] = 0;
    box.extents[axis] = 1;
  }
  return box;
}

std::int64_t Problem::lines_in(const Dims& extents) const {
  std::int64_t lines = 1;
  for (int axis = 0; axis < rank(); ++axis) lines *= along[axis] ? 1 : extents[axis];
  return lines;
}

}  // namespace treefold::cli
