#include "plan/tile_walk.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace treefold::detail::gpu {
namespace {

Grain pick_grain(const TilePlan& plan, const Lines& lines, const Request& request, Operand operand,
                 const Tuning& tuning) {
  const bool loading = operand == &Offsets::in;
  const ArrayFacts& array = loading ? request.in : request.out;
  if (lines.along.size() > 1) return Grain::scattered;
  if (!is_plain(array)) return Grain::converted;
  if (vectors_fit(lines, array, operand)) return Grain::vector;
  const int adjacent_lines = plan.inner.extent > 1 ? plan.inner_lines.value() : plan.outer_lines;
  if (is_columnar(lines, operand) && adjacent_lines >= tuning.transposing_lines &&
      !is_narrow(lines, request)) {
    return Grain::transposed;
  }
  // Asynchronous copies come in no size below 4 bytes.
  return loading && array.element_bytes < 4 ? Grain::converted : Grain::item;
}

// One side of the box of threads.
struct Side {
  std::int64_t distance;  // between neighbours in the array
  int threads;
  int* digit;
};

// A side of one element, or a broadcast one, should not take the fastest digit.
std::int64_t distance(int extent, std::int64_t step) {
  return extent == 1 || step == 0 ? INT64_MAX : std::abs(step);
}

TwoAxisStep two_axis_step(const Axes& along, Operand operand, int positions) {
  if (along.size() != 2 || along[1].extent > INT32_MAX / 2) return {};
  const auto extent = static_cast<int>(along[1].extent);
  return {extent, positions % extent, locate(along, positions).*operand,
          along[0].step.*operand - extent * along[1].step.*operand};
}

}  // namespace

Walk plan_walk(const TilePlan& plan, const Lines& lines, const Request& request, Operand operand,
               const Tuning& tuning) {
  Walk walk{};
  walk.grain = pick_grain(plan, lines, request, operand, tuning);
  walk.plain = is_plain(operand == &Offsets::in ? request.in : request.out);
  walk.unit_items =
      walk.grain == Grain::vector || walk.grain == Grain::transposed ? request.run.chunk_items : 1;
  const std::int64_t position_step = lines.along.back().step.*operand;
  const auto steps_of = [&](Operand array) {
    return WalkSteps{0, plan.inner.step.*array,
                     walk.grain == Grain::scattered ? 0 : lines.along.back().step.*array,
                     plan.outer.step.*array};
  };
  walk.array = steps_of(operand);
  walk.second = steps_of(&Offsets::in2);

  const int inner_lines = plan.inner_lines.value();
  const int units = std::max(divide_up(plan.positions, walk.unit_items), 1);
  const int run_units = request.run.items / walk.unit_items;
  const int spare = plan.grid.threads / inner_lines;
  Side inner = {distance(inner_lines, walk.array.inner), inner_lines, &walk.inner_digit};
  Side position = {distance(plan.positions, position_step), spare / std::min(plan.outer_lines, spare),
                   &walk.position_digit};
  Side outer = {distance(plan.outer_lines, walk.array.outer), 0, &walk.outer_digit};

  // Where a line's elements are the nearer neighbours, a warp takes enough of them to fill its requests.
  if (position.distance < outer.distance) {
    const int enough = units <= 2 * warp_size ? units : warp_size;
    position.threads = std::min(std::max(position.threads, enough), spare);
  }
  position.threads = std::min(position.threads, units);
  // A strand along a line steps by whole runs, so that its stride in shared memory is constant.
  if (position.threads < units && position.threads > run_units)
    position.threads -= position.threads % run_units;
  outer.threads = std::min(plan.outer_lines, spare / position.threads);

  walk.threads = inner.threads * position.threads * outer.threads;
  walk.box_positions = position.threads * walk.unit_items;
  walk.box_outer = outer.threads;
  const int stride_along = round_up(walk.box_positions, request.run.items);
  walk.position_end = walk.outer_end = INT32_MAX;
  if (divide_up(plan.outer_lines, outer.threads) > divide_up(plan.positions, stride_along)) {
    walk.outer_end = outer.threads;
    walk.stride = outer.threads;
    walk.slot_stride = outer.threads * inner_lines * plan.line_bytes;
    for (WalkSteps* steps : {&walk.array, &walk.second}) steps->stride = outer.threads * steps->outer;
  } else {
    walk.position_end = walk.position_stride = stride_along;
    walk.stride = stride_along;
    walk.slot_stride = stride_along / request.run.items * request.run.bytes;
    for (WalkSteps* steps : {&walk.array, &walk.second}) steps->stride = stride_along * steps->position;
  }

  walk.scattered = two_axis_step(lines.along, operand, walk.position_stride);

  std::array sides = {inner, position, outer};
  std::ranges::sort(sides, {}, &Side::distance);
  for (int digit = 0; digit < 3; ++digit) *sides[digit].digit = digit;
  walk.first_base = sides[0].threads;
  walk.second_base = sides[1].threads;
  return walk;
}

}  // namespace treefold::detail::gpu
