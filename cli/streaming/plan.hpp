// How to take an array in chunks. A chunk is a box, and the plan is little more than its extents.
//
// The lines that cross one chunk form a *panel*. If the chunk holds them whole, it is one ordinary call.
// Otherwise it *cuts* them on one axis, and the panel's chunks go through an accumulator in order.
//
// A line that runs along several axes of a column-major file jumps about in it. There a chunk also spans
// axes before the cut, and so holds a piece of each of several *strands*: successive stretches of the line.
// Each strand has an accumulator of its own, and they are merged at the end. A scan must then read the
// strands again. Ranks that share a line do the same, each with a range of the cut axis.
#pragma once

#include <cstdint>
#include <optional>

#include "streaming/problem.hpp"

namespace treefold::cli {

// What a plan must make do with.
struct Conditions {
  std::int64_t budget = 0;
  bool read_in_order = false;  // and only once
  bool write_in_order = false;
  bool on_device = false;
  int ranks = 1;
};

struct Plan {
  Dims chunk;
  std::optional<int> cut;          // the last axis of the lines that a chunk does not span
  AxisList panel_axes;             // those across the lines, from the outermost loop to the innermost
  AxisList strand_axes;            // those of the lines that come before the cut
  std::int64_t strands = 1;        // in a chunk
  bool ranks_share_lines = false;  // or else each has its own panels
  int passes = 1;                  // over the input
  double slowdown = 0;             // the time that it should take, over that of plainly reading the array

  // Whether lines are taken in parts whose accumulators are merged.
  [[nodiscard]] bool merges() const { return strands > 1 || ranks_share_lines; }
};

// The cheapest found. There is always one unless something must go in order.
std::optional<Plan> make_plan(const Problem& problem, const Conditions& conditions);

}  // namespace treefold::cli
