// mbarrier: the barrier in shared memory that cuda::barrier and bulk copies use.
#pragma once

#include "machine/instructions/addressing.hpp"

namespace treefold::check {

// The one that the lane points to, or null if it strays.
PhasedBarrier* phased_barrier_at(Warp& warp, const Op& op, Slot slot, std::uint64_t offset, Space space,
                                 int lane);

// Ends the phase if no arrival and no byte is missing.
void advance(Machine& machine, PhasedBarrier& barrier);

}  // namespace treefold::check
