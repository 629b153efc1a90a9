// Which of the general tiles a block has, and which run of it a thread has.
#pragma once

#include <cstdint>

#include "treefold/cuda/look_back.cuh"
#include "treefold/cuda/runs.cuh"
#include "treefold/plan/tiles.hpp"

namespace treefold::detail::gpu {

struct Tile {
  Offsets origin;      // of its first line, at position 0
  std::int64_t first;  // its first position
  int piece;
  int group;  // shared by the tiles of the same lines
  // Its extents, which are less than the plan's at the array's edges.
  int positions;
  int inner_lines;
  int outer_lines;

  TREEFOLD_DEVICE void move_to(const TilePlan& plan, std::int64_t position) {
    first = position;
    positions = clamped(plan.length - first, plan.positions);
  }
};

TREEFOLD_DEVICE Tile find_tile(const TilePlan& plan) {
  Tile tile{plan.origin, 0, 0, 0, 0, plan.inner_lines.value(), plan.outer_lines};
  int rest = static_cast<int>(blockIdx.x);
#pragma unroll 1
  for (int index = 0, groups = 1; index < plan.block_digits; ++index) {
    const BlockDigit& digit = plan.digits[index].block;
    const int value = digit.base.take_digit(rest);
    if (index == plan.piece_digit) {
      tile.piece = value;
      continue;
    }
    if (value == digit.base.value() - 1) {
      if (index == plan.inner_digit) tile.inner_lines = plan.last_inner_lines;
      if (index == plan.outer_digit) tile.outer_lines = plan.last_outer_lines;
    }
    tile.origin = tile.origin + digit.step * static_cast<unsigned>(value);
    tile.group += value * groups;
    groups *= digit.base.value();
  }
  tile.move_to(plan, std::int64_t{tile.piece} * (plan.positions * plan.tiles_in_piece));
  return tile;
}

// One line of a tile.
struct TileLine {
  int index;
  int slot;
  int inner;
  int outer;

  TREEFOLD_DEVICE TileLine(const TilePlan& plan, int line)
      : index(line), slot(shared_base() + line * plan.line_bytes), outer(line) {
    inner = plan.inner_lines.take_digit(outer);
  }
  [[nodiscard]] TREEFOLD_DEVICE bool exists(const Tile& tile) const {
    return inner < tile.inner_lines && outer < tile.outer_lines;
  }
  [[nodiscard]] TREEFOLD_DEVICE Offsets origin(const TilePlan& plan, const Tile& tile) const {
    return tile.origin + plan.inner.step * static_cast<unsigned>(inner) +
           plan.outer.step * static_cast<unsigned>(outer);
  }
  [[nodiscard]] TREEFOLD_DEVICE Seat seat(const Tile& tile) const {
    return {tile.piece, tile.group, index, exists(tile)};
  }
  // Its spare accumulators in shared memory.
  template <class Accumulator>
  [[nodiscard]] TREEFOLD_DEVICE Accumulator* totals(const TilePlan& plan) const {
    return &shared_at<Accumulator>(shared_base() + plan.totals_at) + index * plan.totals_per_line;
  }
};

// Shares out lines of one run each, of which a tile may have more than the block has threads.
template <class Visitor>
TREEFOLD_DEVICE void for_each_line(const TilePlan& plan, const Tile& tile, const Visitor& visitor) {
  const int lines = tile.outer_lines * plan.inner_lines.value();
#pragma unroll 1
  for (int index = thread_index(); index < lines; index += plan.grid.threads) {
    if (const TileLine line(plan, index); line.inner < tile.inner_lines) visitor(line);
  }
}

struct TileRun : Run {
  TileLine line;
  int index;  // within the line's part of the tile
};

// The thread's run, where lines have several.
template <class Types>
TREEFOLD_DEVICE TileRun find_run(const TilePlan& plan, const Tile& tile) {
  int rest = afresh(thread_index());
  const int index = plan.runs.take_digit(rest);
  const TileLine line(plan, rest);
  const int before = index * Types::run_items;
  const int count = line.exists(tile) ? ::min(tile.positions - before, Types::run_items) : 0;
  return {{count, line.slot + index * Types::run_bytes, tile.first + before}, line, index};
}

}  // namespace treefold::detail::gpu
