// Launches the small kernels that need no tree.
#pragma once

#include <algorithm>
#include <cstdint>

#include "cuda/faults.hpp"
#include "treefold/cuda/instructions.cuh"
#include "treefold/cuda/launch_plan.cuh"

namespace treefold::detail::gpu {

struct IndexPlan {
  Grid grid;
  std::int64_t count;
};

template <int items, class Work>
__global__ __launch_bounds__(max_block_threads) void visit_indices(const IndexPlan plan,
                                                                   const __grid_constant__ Work work,
                                                                   const Board /*board*/) {
  wait_for_earlier_work();
  constexpr std::int64_t block_items = items * max_block_threads;
  for (std::int64_t first = blockIdx.x * block_items + thread_index(); first < plan.count;
       first += gridDim.x * block_items)
    work(first);
}

// Queues `work(index)` for each index below `count`. With more `items`, a call also answers for the next ones
// that are `max_block_threads` apart, so that it can have several loads in flight.
template <int items = 1, class Work>
void for_each_index(const Backend& backend, std::int64_t count, const Work& work) {
  if (count == 0) return;
  const auto blocks = std::min<std::int64_t>(divide_up(count, items * max_block_threads), INT32_MAX);
  launch_plan(backend, &visit_indices<items, Work>,
              IndexPlan{{static_cast<int>(blocks), max_block_threads, 0, 0}, count}, work);
}

// Calls `queue(stream)` with the back end's device current.
template <class Queue>
void on_its_stream(const Backend& backend, const Queue& queue) {
  with_board(backend, 0, [&](int /*device*/, cudaStream_t stream, Board /*board*/) { queue(stream); });
}

inline FaultSink fault_sink(const Backend& backend) {
  FaultSink sink{};
  with_board(backend, 0,
             [&](int device, cudaStream_t stream, Board /*board*/) { sink = fault_sink(device, stream); });
  return sink;
}

// The first index from 0 to `count` for which `holds` is false, if it holds for all before that and none
// after.
template <class Holds>
TREEFOLD_DEVICE std::int64_t first_failing(std::int64_t count, const Holds& holds) {
  std::int64_t low = 0;
  while (low < count) {
    const std::int64_t middle = low + (count - low) / 2;
    if (holds(middle)) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

// The same, in fewer steps if the answer is near `guess`, which is from 0 to `count`. Otherwise it starts
// afresh, since the first steps of that are shared with other threads, and so cached.
template <class Holds>
TREEFOLD_DEVICE std::int64_t first_failing_near(std::int64_t guess, std::int64_t count, const Holds& holds) {
  constexpr int reach = 8;
  std::int64_t low = guess > reach ? guess - reach : 0;
  std::int64_t high = count - guess > reach ? guess + reach : count;
  if ((low > 0 && !holds(low - 1)) || (high < count && holds(high))) {
    low = 0;
    high = count;
  }
  return low + first_failing(high - low, [&](std::int64_t k) { return holds(low + k); });
}

}  // namespace treefold::detail::gpu
