// Boost.Compute's float sum and scan, and the copies that the floor is taken from. All are queued and return.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "treefold/executor.hpp"

namespace treefold::bench {

using Queued = std::function<void()>;

// The pointers are those of Buffers.
Queued boost_reduce(const Executor& executor, const float* in, std::int64_t count, float* out);
Queued boost_scan(const Executor& executor, const float* in, std::int64_t count, float* out);

// The driver's own, and a kernel. `count` is a multiple of 4.
std::vector<Queued> opencl_copies(const Executor& executor, const float* in, std::int64_t count, float* out);

bool is_a_cpu(const Executor& executor);

}  // namespace treefold::bench
