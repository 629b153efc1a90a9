// bar and barrier: __syncthreads and its relatives.
#pragma once

#include "machine/block.hpp"

namespace treefold::check {

// Lets the strands that wait there go on, with their results.
void release_from_barrier(Block& block, int number, const Barrier& barrier);

// Whether PTX requires all the threads to wait at this same instruction.
bool is_aligned_barrier(const Op& op);

}  // namespace treefold::check
