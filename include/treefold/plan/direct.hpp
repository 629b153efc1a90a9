// The two strategies whose threads follow memory directly. Their geometry is mostly fixed at compile time,
// which halves the instructions that an element costs. Whatever they decline goes to the general tiles.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "treefold/plan/grid.hpp"

namespace treefold::detail::gpu {

// Offsets that fit 32 bits, so that one instruction scales and adds them.
struct ShortOffsets {
  int in;
  int out;
  int per_line;
  int in2;

  TREEFOLD_INLINE friend Offsets operator*(ShortOffsets step, std::int64_t count) {
    return {step.in * count, step.out * count, step.per_line * count, step.in2 * count};
  }
  // For a count small enough that the steps still fit.
  [[nodiscard]] TREEFOLD_INLINE ShortOffsets times(int count) const {
    return {in * count, out * count, per_line * count, in2 * count};
  }
};

// Lines numbered across at most two axes. `along` is the step of their fastest axis.
struct SimpleLines {
  Offsets origin;
  std::int64_t length;
  int count;
  ShortOffsets along;
  ShortOffsets next;  // from a line to the next
  ShortOffsets wrap;  // added to that where the faster axis starts again
  Divisor<int> faster_extent;

  [[nodiscard]] TREEFOLD_INLINE Offsets start_of(int line) const {
    return origin + next * line + wrap * (line / faster_extent);
  }
};

// A reduced line of two axes: stretches of adjacent elements, with the same gap after each.
struct Stretches {
  Divisor<int> length;
  Divisor<std::int64_t> long_length;  // the same, for dividing positions
  int gap;                            // 0 for a line of one axis
};

// A block takes a piece of one line, and each of its warps a span of that.
struct RowPlan {
  Grid grid;
  SimpleLines lines;
  Divisor<int> pieces;
  Split split;
  Stretches stretches;
  int span_runs;    // how many runs each thread of a reduction takes; above 1 only for an index range
  bool vectors_in;  // of a scan: whether every line is adjacent elements from an aligned address
  bool vectors_out;
  bool plain_out;
  Prefetch prefetch;
  Prefetch opening;  // before earlier work has ended
};

// A thread takes a run of one line at a time, in registers, and its neighbours take the neighbouring lines.
// A block has `2^group_bits` groups of threads, which take consecutive runs: together, a tile.
struct ColumnPlan {
  Grid grid;
  SimpleLines lines;
  Divisor<int> strips;  // sets of lines, one to a block
  Split split;
  int short_length;  // if not 0, a power of two that holds a line, and a thread takes several whole lines
  int group_bits;
  // Of a reduction whose lines are rows in memory: neighbouring threads load their runs together, a line at a
  // time.
  bool transposes;
  // The lines that a warp shares with the one before. Where output rows are misaligned, this lets each warp
  // store whole sectors; two halves of a sector, written at different times, cost 60% more.
  int overlap;
  int tiles_in_piece;
  int totals_per_line;  // in shared memory
  int parked_at;        // where in shared memory a split scan keeps its first tile
  bool plain_out;
  Prefetch prefetch;
};

// A thread's short lines together have this fraction of the items of a run in registers.
inline constexpr int short_column_divisor = 2;

// Fewer lanes would load too little of a line at once.
inline constexpr int shortest_transposed_run = 16;

inline constexpr int row_radix_bits = 5;
inline constexpr int column_radix_bits = 3;  // a warp's width of lines shares the block's threads

std::optional<RowPlan> plan_rows(const Lines& lines, const Request& request, const Tuning& tuning = {});
std::optional<ColumnPlan> plan_columns(const Lines& lines, const Request& request, const Tuning& tuning = {});

std::string to_string(const RowPlan& plan);
std::string to_string(const ColumnPlan& plan);

}  // namespace treefold::detail::gpu
