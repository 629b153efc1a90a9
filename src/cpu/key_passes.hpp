// Turns keys into segments, on at most `threads` threads. Both throw any fault that they find.
#pragma once

#include "keys.hpp"
#include "treefold/cpu/tuning.hpp"

namespace treefold::detail::cpu {

void find_runs(const RunSearch& search, int threads, const Tuning& tuning = {});
void sort_keys(const KeySort& sort, int threads, const Tuning& tuning = {});

}  // namespace treefold::detail::cpu
