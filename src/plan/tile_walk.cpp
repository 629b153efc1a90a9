#include "plan/tile_walk.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace treefold::detail::gpu {
namespace {

constexpr int cache_line_bytes = 128;

// Whether the input is its lines end to end.
bool is_packed(const Lines& lines) {
  std::int64_t span = lines.length;
  for (int axis = lines.across.size() - 1; axis >= 0; span *= lines.across[axis--].extent) {
    if (lines.across[axis].extent > 1 && lines.across[axis].step.in != span) return false;
  }
  return lines.along.size() == 1 && lines.along[0].step.in == 1;
}

// The threads that step by a whole number of runs through all the lines.
int dealing_threads(const TilePlan& plan, const Request& request) {
  const int for_a_run = plan.outer_lines * (request.run.items / request.run.chunk_items);
  return plan.grid.threads / for_a_run * for_a_run;
}

bool can_deal(const TilePlan& plan, const Lines& lines, const Request& request, Operand operand) {
  return request.cuts_vectors && plan.inner.extent == 1 && plan.outer.extent == plan.outer_lines &&
         plan.outer.step.*operand == 1 && lines.along.back().step.*operand == plan.outer_lines &&
         dealing_threads(plan, request) > 0;
}

Grain pick_grain(const TilePlan& plan, const Lines& lines, const Request& request, Operand operand,
                 const Tuning& tuning) {
  const bool loading = operand == &Offsets::in;
  const ArrayFacts& array = loading ? request.in : request.out;
  if (lines.along.size() > 1) return Grain::scattered;
  if (!is_plain(array)) return Grain::converted;
  if (vectors_fit(lines, array, operand)) return Grain::vector;
  if (loading && can_shift(lines, request)) return Grain::shifted;
  const bool copies_in = loading && array.element_bytes >= least_copy_bytes;
  if (can_deal(plan, lines, request, operand) && !(copies_in && request.algorithm == Algorithm::scan))
    return Grain::dealt;
  const int adjacent_lines = plan.inner.extent > 1 ? plan.inner_lines.value() : plan.outer_lines;
  if (is_columnar(lines, operand) && adjacent_lines >= tuning.transposing_lines &&
      !is_narrow(lines, request)) {
    return Grain::transposed;
  }
  return loading && !copies_in ? Grain::converted : Grain::item;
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

TwoAxisStep two_axis_step(const Axes& along, Operand operand, const Walk& walk) {
  if (along.size() != 2 || along[1].extent > INT32_MAX / 2) return {};
  const auto extent = static_cast<int>(along[1].extent);
  const std::int64_t offset = walk.array.stride + locate(along, walk.position_stride).*operand;
  return {extent, walk.position_stride % extent, offset,
          along[0].step.*operand - extent * along[1].step.*operand};
}

// A box of threads, and the way that its strands go.
struct Box {
  int position_threads;
  int outer_threads;
  bool crosses_lines;
  int cost;
};

// Where a line's elements are the nearer neighbours: how many threads take them, to fill a warp's requests.
// Short stretches need only their own length, as the next line's follow.
int threads_for_a_row(const Walk& walk, int units, int short_stretch) {
  if (short_stretch > 0) return short_stretch;
  if (walk.grain == Grain::shifted) return cache_line_bytes / vector_bytes;
  return units <= 2 * warp_size ? units : warp_size;
}

Box cheapest_box(const TilePlan& plan, const Walk& walk, const RunLayout& run, bool lines_are_rows,
                 int short_stretch) {
  const int units = std::max(divide_up(plan.positions, walk.unit_items), 1);
  const int run_units = run.items / walk.unit_items;
  const int spare = plan.grid.threads / plan.inner_lines.value();
  // About the instructions that a thread runs.
  const auto cost = [&](int strands, int steps, bool has_even_slots) {
    const int to_start = walk.grain == Grain::scattered ? 150 : 55;
    if (walk.grain == Grain::shifted) return strands * (to_start + round_up(steps, walk_batch / 2) * 40);
    return strands * (to_start + round_up(steps, walk_batch) * (has_even_slots ? 5 : 8));
  };
  Box best = {0, 0, false, INT32_MAX};
  const auto consider = [&](int position_threads) {
    const int outer_threads = std::min(plan.outer_lines, spare / position_threads);
    const int along = divide_up(units, position_threads);
    const int across = divide_up(plan.outer_lines, outer_threads);
    for (const Box& box :
         {Box{position_threads, outer_threads, false, cost(across, along, position_threads % run_units == 0)},
          Box{position_threads, outer_threads, true, cost(along, across, true)}}) {
      if (box.cost < best.cost) best = box;
    }
  };
  const int enough = lines_are_rows ? threads_for_a_row(walk, units, short_stretch) : 1;
  const int least = std::min({std::max(spare / std::min(plan.outer_lines, spare), enough), spare, units});
  if (least > run_units && least < units) consider(least - least % run_units);
  consider(least);
  if (lines_are_rows && short_stretch == 0) consider(divide_up(units, divide_up(units, spare)));
  return best;
}

void lay_out_strands(const TilePlan& plan, const RunLayout& run, std::int64_t position_step,
                     int short_stretch, Walk& walk) {
  const int inner_lines = plan.inner_lines.value();
  Side inner = {distance(inner_lines, walk.array.inner), inner_lines, &walk.inner_digit};
  Side position = {distance(plan.positions, position_step), 0, &walk.position_digit};
  Side outer = {distance(plan.outer_lines, walk.array.outer), 0, &walk.outer_digit};
  const Box box = cheapest_box(plan, walk, run, position.distance < outer.distance, short_stretch);
  position.threads = box.position_threads;
  outer.threads = box.outer_threads;

  walk.threads = inner.threads * position.threads * outer.threads;
  walk.box_positions = position.threads * walk.unit_items;
  walk.box_outer = outer.threads;
  walk.position_end = walk.outer_end = INT32_MAX;
  if (box.crosses_lines) {
    walk.stride = walk.outer_end = outer.threads;
    walk.slot_stride = walk.line_stride = outer.threads * inner_lines * plan.line_bytes;
    for (WalkSteps* steps : {&walk.array, &walk.second}) steps->stride = outer.threads * steps->outer;
  } else {
    walk.stride = walk.position_end = walk.position_stride = walk.box_positions;
    if (walk.box_positions % run.items == 0) walk.slot_stride = walk.box_positions / run.items * run.bytes;
    for (WalkSteps* steps : {&walk.array, &walk.second}) steps->stride = walk.box_positions * steps->position;
  }

  std::array sides = {inner, position, outer};
  std::ranges::sort(sides, {}, &Side::distance);
  for (int digit = 0; digit < 3; ++digit) *sides[digit].digit = digit;
  walk.first_base = sides[0].threads;
  walk.second_base = sides[1].threads;
}

void lay_out_deal(const TilePlan& plan, const Request& request, Walk& walk) {
  walk.threads = dealing_threads(plan, request);
  walk.first_base = walk.box_outer = plan.outer_lines;
  walk.box_positions = walk.threads / plan.outer_lines * request.run.chunk_items;
  walk.slot_stride = walk.box_positions / request.run.items * request.run.bytes;
}

}  // namespace

// Not in place, where it would read what other blocks are writing.
bool can_shift(const Lines& lines, const Request& request) {
  return request.cuts_vectors && request.run.item_bytes < least_copy_bytes && !request.in_place &&
         is_plain(request.in) && is_packed(lines);
}

Walk plan_walk(const TilePlan& plan, const Lines& lines, const Request& request, Operand operand,
               const Tuning& tuning) {
  Walk walk{};
  walk.grain = pick_grain(plan, lines, request, operand, tuning);
  walk.plain = is_plain(operand == &Offsets::in ? request.in : request.out);
  const int chunk_items = request.run.chunk_items;
  walk.unit_items = walk.grain < Grain::item ? chunk_items : 1;
  const auto steps_of = [&](Operand array) {
    return WalkSteps{0, plan.inner.step.*array,
                     walk.grain == Grain::scattered ? 0 : lines.along.back().step.*array,
                     plan.outer.step.*array};
  };
  walk.array = steps_of(operand);
  walk.second = steps_of(&Offsets::in2);
  if (walk.grain == Grain::dealt) {
    lay_out_deal(plan, request, walk);
  } else {
    const auto& [extent, step] = lines.along.back();
    const bool is_short = lines.along.size() > 1 && plan.inner_lines.value() == 1 &&
                          extent < tuning.short_stretch_bytes / request.run.item_bytes;
    lay_out_strands(plan, request.run, step.*operand, is_short ? static_cast<int>(extent) : 0, walk);
  }
  if (walk.grain == Grain::shifted) {
    walk.first_safe = lines.origin.in + chunk_items;
    walk.last_safe = lines.origin.in + lines.count * lines.length - 2 * chunk_items;
  }
  walk.scattered = two_axis_step(lines.along, operand, walk);
  return walk;
}

}  // namespace treefold::detail::gpu
