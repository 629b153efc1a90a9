// How lines are shared among work-items. Plain data, which needs no device.
//
// No work-group ever waits for another. A reduction leaves a total for each piece of a line, and joins those
// in further launches. A scan does the same, and then reads the pieces again.
//
//   Tiles         A work-group takes a piece of each of a few lines, through local memory. For GPUs.
//   Short lines   A work-item takes a few lines that each fit a run. For a GPU's large calls.
//   Pieces        A work-item takes a piece by itself. For segments, many lines side by side, index ranges,
//                 and devices whose local memory is no faster than the rest.
#pragma once

#include <cstdint>

#include "opencl/tuning.hpp"
#include "treefold/plan/lines.hpp"

namespace treefold::detail::opencl {

// What the plan needs to know of an operator and its source.
struct Work {
  std::int64_t accumulator_bytes;
  int run_bits;
  bool touches_memory = true;
  // Twice as long, and so with half the work-items to join. For a sum that gains 15% on an H200, and loses up
  // to 7% on an H100.
  bool takes_longer_tile_runs = false;
};

enum class Strategy : std::uint8_t { tiles, short_lines, pieces };

struct Plan {
  Strategy strategy;
  bool specialised;  // whether the call gets a program of its own
  bool side_by_side;
  int run_bits;
  int piece_bits;
  std::int64_t pieces;     // of each line
  bool in_step = false;    // whether a work-group's pieces wait for each other after each run
  std::int64_t share = 1;  // the short lines that a work-item takes
  // As in TfLines.
  std::int64_t lanes = 1;
  std::int64_t rows = 1;
  std::int64_t team = 1;
  std::int64_t row_pitch = 0;
};

Plan plan_work(const Lines& lines, const Work& work, const Tuning& tuning);

constexpr std::int64_t divide_up(std::int64_t number, std::int64_t divisor) {
  return number == 0 ? 0 : (number - 1) / divisor + 1;
}

}  // namespace treefold::detail::opencl
