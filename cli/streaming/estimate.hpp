// What a plan would take, in memory and in time.
#pragma once

#include "streaming/plan.hpp"

namespace treefold::cli {

// The most bytes that buffers and accumulators hold at once, on the host and the device together.
double memory_needed(const Problem& problem, const Plan& plan, const Conditions& conditions);

// The work of all the ranks, over that of plainly reading the array. It is only good for ranking plans.
double slowdown(const Problem& problem, const Plan& plan, const Conditions& conditions);

}  // namespace treefold::cli
