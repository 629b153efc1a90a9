// The shape of a function's flow of control.
#pragma once

#include "machine/op.hpp"

namespace treefold::check {

// Puts each block after all that lead to it, and a loop's blocks before those that follow the loop. Only a
// loop then branches backwards. Code that cannot be reached is dropped.
void lay_out(Routine& routine);

// Whether each op begins a block.
std::vector<bool> block_starts(const std::vector<Op>& code);

// The rest are for code that is laid out.

struct Loop {
  std::size_t start = 0;
  std::size_t end = 0;
  [[nodiscard]] bool holds(std::size_t pc) const { return pc >= start && pc < end; }
};

// For each op. It is empty for one that is in no loop.
std::vector<Loop> innermost_loops(const std::vector<Op>& code);
// Whether an arm of the branch at `pc` leaves the loop.
bool can_end(const std::vector<Op>& code, std::size_t pc, const Loop& loop);

const Fork& fork_at(const Routine& routine, int branch);

}  // namespace treefold::check
