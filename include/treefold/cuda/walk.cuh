// Follows a Walk: gives each thread its strands, for loading and storing alike.
#pragma once

#include <cstdint>

#include "treefold/cuda/tile.cuh"

namespace treefold::detail::gpu {

// `steps` places, at the walk's strides in shared memory and in the array.
struct Strand {
  int slot;
  std::int64_t offset;
  std::int64_t second_offset;
  int steps;
  int position;  // in the tile

  TREEFOLD_DEVICE void advance(const Walk& walk, int count = 1) {
    slot += count * walk.slot_stride;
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
  [[nodiscard]] TREEFOLD_DEVICE int partial_steps(const Walk& walk, const Tile& tile, int chunk_items) const {
    if (items_left(walk, tile, steps - 1) >= chunk_items) return 0;
    return walk.position_stride == 0 ? steps : 1;
  }

  // Calls `move(slot, element)` for all but the last `spared` steps, and passes them.
  template <class Element, class Move>
  TREEFOLD_DEVICE void take_steps(const Walk& walk, Element* array, int spared, const Move& move) {
    constexpr int batch = 8;
    const int count = steps - spared;
    Element* element = array + offset;
    int at = slot;
    int left = count;
    const auto step = [&] {
      move(at, element);
      at += walk.slot_stride;
      element += walk.array.stride;
    };
#pragma unroll 1
    for (; left >= batch; left -= batch) {
#pragma unroll
      for (int k = 0; k < batch; ++k) step();
    }
#pragma unroll 1
    for (; left > 0; --left) step();
    advance(walk, count);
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
    visitor(Strand{base + outer * plan.inner_lines.value() * plan.line_bytes + Types::slot_of(position),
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

// Calls `move(slot, offset)` for each step of a strand along such a line.
template <std::int64_t Offsets::* operand, class Move>
TREEFOLD_DEVICE void take_scattered_steps(const TilePlan& plan, const Walk& walk, const Tile& tile,
                                          Strand strand, const Move& move) {
  const TwoAxisStep& step = walk.scattered;
#pragma unroll 1
  while (strand.steps > 0) {
    std::int64_t position = tile.first + strand.position;
    std::int64_t offset = strand.offset + place_in_line(plan, position).*operand;
    auto within = static_cast<int>(plan.digits[plan.block_digits].line.base.take_digit(position));
    const int count = step.extent == 0 ? 1 : strand.steps;
#pragma unroll 1
    for (int slot = strand.slot, left = count; left > 0; --left, slot += walk.slot_stride) {
      move(slot, offset);
      offset += walk.array.stride + step.offset;
      within += step.within;
      if (within >= step.extent) {
        within -= step.extent;
        offset += step.wrap;
      }
    }
    strand.advance(walk, count);
  }
}

}  // namespace treefold::detail::gpu
