// The shape of a function's flow of control.
#pragma once

#include "machine/op.hpp"

namespace treefold::check {

// Puts each block after all that lead to it, and a loop's blocks before those that follow the loop. Only a
// loop then branches backwards. Code that cannot be reached is dropped.
void lay_out(Routine& routine);

// Whether each op begins a block.
std::vector<bool> block_starts(const std::vector<Op>& code);

const Fork& fork_at(const Routine& routine, int branch);

}  // namespace treefold::check
