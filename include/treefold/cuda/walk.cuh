// Follows a Walk: gives each thread its strands, for loading and storing alike.
#pragma once

#include <cstdint>

#include "treefold/cuda/tile.cuh"

namespace treefold::detail::gpu {

// `steps` places, at the walk's strides in shared memory and in the array.
template <class Types>
struct Strand {
  int line_slot;
  std::int64_t offset;
  std::int64_t second_offset;
  int steps;
  int position;  // in the tile

  [[nodiscard]] TREEFOLD_DEVICE int slot(const Walk& walk, int ahead = 0) const {
    return line_slot + ahead * walk.line_stride + Types::slot_of(position + ahead * walk.position_stride);
  }
  TREEFOLD_DEVICE void advance(const Walk& walk, int count = 1) {
    line_slot += count * walk.line_stride;
    offset += count * walk.array.stride;
    second_offset += count * walk.second.stride;
    steps -= count;
    position += count * walk.position_stride;
  }
  // The items from `ahead` steps on to the end of their line in the tile; none once the strand has ended.
  [[nodiscard]] TREEFOLD_DEVICE int items_left(const Walk& walk, const Tile& tile, int ahead = 0) const {
    return ahead < steps ? tile.positions - position - ahead * walk.position_stride : 0;
  }
  // The steps whose line ends inside their chunk: all or none if the strand crosses lines, else at most the
  // last.
  [[nodiscard]] TREEFOLD_DEVICE int partial_steps(const Walk& walk, const Tile& tile) const {
    if (items_left(walk, tile, steps - 1) >= Types::chunk_items) return 0;
    return walk.position_stride == 0 ? steps : 1;
  }

  // Calls `visitor(step, slot)` for the first `count` of the next `batch` steps.
  template <int batch, class Visitor>
  TREEFOLD_DEVICE void for_each_slot(const Walk& walk, int count, const Visitor& visitor) const {
    if (walk.slot_stride != 0) {
#pragma unroll
      for (int step = 0, at = slot(walk); step < batch; ++step, at += walk.slot_stride) {
        if (step < count) visitor(step, at);
      }
    } else {
#pragma unroll
      for (int step = 0, at = position; step < batch; ++step, at += walk.position_stride) {
        if (step < count) visitor(step, line_slot + Types::slot_of(at));
      }
    }
  }

  // Calls `move(slot, element)` for all but the last `spared` steps, and passes them.
  template <class Element, class Move>
  TREEFOLD_DEVICE void take_steps(const Walk& walk, Element* array, int spared, const Move& move) {
    if (walk.slot_stride != 0) {
      Element* element = array + offset;
      int whole = 0;
#pragma unroll 1
      for (int at = slot(walk); whole + walk_batch <= steps - spared; whole += walk_batch) {
#pragma unroll
        for (int k = 0; k < walk_batch; ++k, at += walk.slot_stride, element += walk.array.stride)
          move(at, element);
      }
      advance(walk, whole);
    }
    // A batch with conditions is cheaper than single steps.
#pragma unroll 1
    while (steps > spared) {
      const int count = ::min(steps - spared, walk_batch);
      Element* first = array + offset;
      for_each_slot<walk_batch>(walk, count,
                                [&](int step, int at) { move(at, first + step * walk.array.stride); });
      advance(walk, count);
    }
  }
};

// `origin` is the array offset of the tile's first line.
template <class Types, class Visitor>
TREEFOLD_DEVICE void for_each_strand(const TilePlan& plan, const Walk& walk, const Tile& tile,
                                     std::int64_t origin, const Visitor& visitor) {
  int third = thread_index();
  const int first = walk.first_base.take_digit(third);
  const int second = walk.second_base.take_digit(third);
  const auto digit = [&](int which) { return which == 0 ? first : (which == 1 ? second : third); };
  const int inner = digit(walk.inner_digit);
  const int first_position = digit(walk.position_digit) * walk.unit_items;
  const int outer_end = ::min(tile.outer_lines, walk.outer_end);
  const int position_end = ::min(tile.positions, walk.position_end);
  if (thread_index() >= walk.threads || inner >= tile.inner_lines || first_position >= position_end) return;

  origin += static_cast<unsigned>(inner) * walk.array.inner + tile.first * walk.array.position;
  const std::int64_t second_origin =
      tile.origin.in2 + static_cast<unsigned>(inner) * walk.second.inner + tile.first * walk.second.position;
  const int base = shared_base() + inner * plan.line_bytes;
#pragma unroll 1
  for (int outer = digit(walk.outer_digit), position = first_position; outer < outer_end;) {
    const int distance = walk.position_stride == 0 ? tile.outer_lines - outer : tile.positions - position;
    const auto within = [&](const WalkSteps& steps) {
      return static_cast<unsigned>(outer) * steps.outer + static_cast<unsigned>(position) * steps.position;
    };
    visitor(Strand<Types>{base + outer * plan.inner_lines.value() * plan.line_bytes,
                          origin + within(walk.array), second_origin + within(walk.second),
                          (distance + walk.stride.value() - 1) / walk.stride, position});
    position += walk.box_positions;
    if (position >= position_end) {
      position = first_position;
      outer += walk.box_outer;
    }
  }
}

// Where a position lies within a line of several axes.
TREEFOLD_DEVICE Offsets place_in_line(const TilePlan& plan, std::int64_t position) {
  Offsets place{};
  const int slowest = plan.block_digits + plan.line_digits - 1;
#pragma unroll 1
  for (int index = plan.block_digits; index < slowest; ++index) {
    const LineDigit& digit = plan.digits[index].line;
    place = place + digit.step * digit.base.take_digit(position);
  }
  return place + plan.digits[slowest].line.step * position;
}

// A strand's place in the input, along such a line. With two axes it can step on without dividing.
struct ScatteredPlace {
  std::int64_t offset;
  int within;  // the faster axis

  template <class Types>
  TREEFOLD_DEVICE ScatteredPlace(const TilePlan& plan, const Tile& tile, const Strand<Types>& strand) {
    std::int64_t position = tile.first + strand.position;
    offset = strand.offset + place_in_line(plan, position).in;
    within = static_cast<int>(plan.digits[plan.block_digits].line.base.take_digit(position));
  }

  TREEFOLD_DEVICE void advance(const TwoAxisStep& step) {
    offset += step.offset;
    within += step.within;
    if (within >= step.extent) {
      within -= step.extent;
      offset += step.wrap;
    }
  }
};

}  // namespace treefold::detail::gpu
