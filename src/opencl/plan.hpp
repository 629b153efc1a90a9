// How lines are shared among work-items. Plain data, which needs no device.
//
// No work-group ever waits for another. A reduction leaves a total for each piece of a line, and joins those
// in further launches. A scan does the same, and then reads the pieces again.
//
//   Tiles    A work-group takes a piece of each of a few lines, through local memory. For GPUs.
//   Pieces   A work-item takes a piece by itself. For segments, very short lines, many lines side by side,
//   index
//            ranges, and devices whose local memory is no faster than the rest.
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
};

struct Plan {
  bool tiles;
  bool side_by_side;
  int piece_bits;
  std::int64_t pieces;  // of each line
  // As in TfLines.
  std::int64_t lanes = 1;
  std::int64_t rows = 1;
  std::int64_t row_pitch = 0;
};

Plan plan_work(const Lines& lines, const Work& work, const Tuning& tuning);

constexpr std::int64_t divide_up(std::int64_t number, std::int64_t divisor) {
  return number == 0 ? 0 : (number - 1) / divisor + 1;
}

}  // namespace treefold::detail::opencl
