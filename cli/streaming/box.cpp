#include "streaming/box.hpp"

#include <algorithm>

namespace treefold::cli {

Box whole_box(const Dims& shape) {
  Box box = {shape, shape};
  std::ranges::fill(box.start, 0);
  return box;
}

AxisList slowest_first(int rank, Layout layout) {
  AxisList axes;
  for (int axis = 0; axis < rank; ++axis)
    axes.push_back(layout == Layout::row_major ? axis : rank - 1 - axis);
  return axes;
}

std::int64_t Tiling::count() const {
  std::int64_t tiles = 1;
  for (const int axis : axes) tiles *= divide_up(region.extents[axis], tile[axis]);
  return tiles;
}

Box Tiling::operator[](std::int64_t index) const {
  Box box = region;
  for (int loop = axes.size() - 1; loop >= 0; --loop) {
    const int axis = axes[loop];
    const std::int64_t tiles = divide_up(region.extents[axis], tile[axis]);
    const std::int64_t skipped = index % tiles * tile[axis];
    box.start[axis] += skipped;
    box.extents[axis] = std::min(tile[axis], region.extents[axis] - skipped);
    index /= tiles;
  }
  return box;
}

Runs::Runs(const Box& box, const Dims& shape, Layout layout) {
  const Dims strides = dense_strides(shape, layout);
  const AxisList axes = slowest_first(shape.size(), layout);
  for (int place = axes.size() - 1; place >= 0; --place) {
    const int axis = axes[place];
    start_ += box.start[axis] * strides[axis];
    if (strides[axis] == length_) {
      length_ *= box.extents[axis];
    } else if (box.extents[axis] > 1) {
      extents_.push_back(box.extents[axis]);
      strides_.push_back(strides[axis]);
      index_.push_back(0);
    }
  }
}

}  // namespace treefold::cli
