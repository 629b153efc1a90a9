// A first pass for lines that run across memory, as a whole column-major matrix does. Such a line is rows end
// to end, and the rows lie side by side. Its aligned blocks start at another column in each row, so no tile
// of its own could use a sector twice. Instead a block reads some rows in step, and leaves the totals of the
// blocks that start in its columns. Those are then reduced as any line is.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "treefold/plan/tiles.hpp"

namespace treefold::detail::gpu {

struct CrosswisePlan {
  Grid grid;
  std::int64_t length;
  std::int64_t row_length;
  std::int64_t row_step;  // in the input
  std::int64_t origin;
  std::int64_t totals;  // of a line
  int block_bits;       // a total is of 2^block_bits elements
  int row_bits;         // a thread block has 2^row_bits rows
  int span;             // and the blocks that start in so many columns
  int window;           // the columns that those can reach
  Divisor<int> bands;   // of rows
  Divisor<int> spans;
  bool plain;        // whether elements can be copied as they are
  int along_digits;  // fastest first
  int across_digits;
  struct Digit {
    Divisor<std::int64_t> base;
    std::int64_t step;
  } digits[max_rank + 1];
};

std::optional<CrosswisePlan> plan_crosswise(const Lines& lines, int element_bytes, int accumulator_bytes,
                                            const Tuning& tuning = {});

// The lines of totals that the pass leaves, one after another.
Lines lines_of_totals(const Lines& lines, const CrosswisePlan& plan);

std::string to_string(const CrosswisePlan& plan);

}  // namespace treefold::detail::gpu
