// Reduces or scans one value from each thread of a small block. They all go through shared memory to one
// warp, which takes eight to a lane. That costs far fewer shuffles than a tree in every warp does.
#pragma once

#include "treefold/collectives/scan_leaf.cuh"
#include "treefold/cuda/warp_tree.cuh"

namespace treefold::detail::gpu {

template <class Accumulator>
class Rake {
 public:
  static constexpr int run = 8;

  TREEFOLD_DEVICE static bool takes(int threads) { return threads <= most_threads && threads % run == 0; }
  // A reduction reads later lanes too, so they must exist.
  TREEFOLD_DEVICE static bool reduces(int threads) { return takes(threads) && threads >= warp_size; }

  // Every thread of the block must call this, or `scan`. `total` is ready when it returns. Outside the two
  // barriers a thread touches only its own place, so another call may follow at once.
  template <HasNeutral Operator>
  TREEFOLD_DEVICE void reduce(const Operator& op, const Accumulator& value, int thread, int threads) {
    at(thread) = value;
    __syncthreads();
    if (thread < warp_size) {
      const Accumulator own = thread * run < threads ? reduce_run<run>(op, &at(thread * run)) : op.neutral();
      const Accumulator all = reduce_lanes(op, own, thread);
      if (thread == 0) total_ = all;
    }
    __syncthreads();
  }

  template <BlockScan kind, class Operator>
  TREEFOLD_DEVICE Accumulator scan(const Operator& op, const Accumulator& value, const Accumulator& start,
                                   int thread, int threads) {
    at(thread) = value;
    __syncthreads();
    if (thread < warp_size) {
      const int lane = thread & (warp_size - 1);
      const bool real = lane * run < threads;
      Accumulator* places = &at(lane * run);
      Accumulator values[run] = {};
      Accumulator run_total = {};
      if (real) {
#pragma unroll
        for (int k = 0; k < run; ++k) values[k] = places[k];
        run_total = reduce_run<run>(op, values);
      }
      // A built-in operator can take the idle lanes' zeros, which reach no result.
      const LaneTree<Accumulator> lanes(op, &run_total, lane, real || HasNeutral<Operator> ? 1 : 0);
      if (real) {
        scan_leaf<kind, run>(op, values, run, start, [&](const auto& add) { lanes.earlier(add); });
#pragma unroll
        for (int k = 0; k < run; ++k) places[k] = values[k];
        if ((lane + 1) * run == threads) total_ = lanes.prefix();
      }
    }
    __syncthreads();
    return at(thread);
  }

  [[nodiscard]] TREEFOLD_DEVICE Accumulator total() const { return total_; }

  TREEFOLD_DEVICE static Rake& get() {
    __shared__ Rake rake;
    return shared_at<Rake>(slot_of(&rake));
  }

 private:
  static constexpr int most_threads = warp_size * run;
  // A vector's gap after each row of banks keeps the lanes' runs out of each other's way.
  static constexpr unsigned row = 128 / sizeof(Accumulator);
  static constexpr unsigned gap = 16 / sizeof(Accumulator);

  TREEFOLD_DEVICE Accumulator& at(unsigned thread) { return places_[thread + thread / row * gap]; }

  alignas(16) Accumulator places_[most_threads / row * (row + gap)];
  Accumulator total_;
};

}  // namespace treefold::detail::gpu
