// The order across a few totals in shared memory: a block's warps or groups, and its successive tiles.
#pragma once

#include "treefold/cuda/instructions.cuh"
#include "treefold/plan/gpu_tuning.hpp"

namespace treefold::detail::gpu {

// The totals of up to eight groups of threads, `stride` accumulators apart.
template <class Accumulator>
struct GroupTotals {
  static constexpr int most = max_block_threads / warp_size;
  Accumulator* totals;
  int stride;

  TREEFOLD_DEVICE Accumulator& operator[](int group) const { return totals[group * stride]; }

  // Of the `size` groups from `first` on, as far as they are below `end`.
  template <int size = most, class Operator>
  [[nodiscard]] TREEFOLD_DEVICE Accumulator total(const Operator& op, int first, int end) const {
    if constexpr (size == 1) {
      return first < end ? (*this)[first] : op.neutral();
    } else {
      return op(total<size / 2>(op, first, end), total<size / 2>(op, first + size / 2, end));
    }
  }

  // Calls `add` on the total of each block of groups before this one, nearest first.
  template <int size = 1, class Operator, class Add>
  TREEFOLD_DEVICE void earlier(const Operator& op, int group, const Add& add) const {
    if constexpr (size < most) {
      if ((group & size) != 0) add(total<size>(op, group & -(2 * size) & (most - 1), most));
      earlier<2 * size>(op, group, add);
    }
  }
};

// The tiles so far of one line: level k holds a total of 2^k tiles while bit k of their count is set.
template <class Accumulator>
struct TileStack {
  Accumulator* levels;

  // Writes only a level that `earlier(tile)` does not read, so other threads may be in that call.
  template <class Operator>
  TREEFOLD_DEVICE void push(const Operator& op, int tile, Accumulator total) const {
    int level = 0;
#pragma unroll 1
    for (; (tile >> level & 1) != 0; ++level) total = op(levels[level], total);
    levels[level] = total;
  }

  // Calls `add` on the total of each block of tiles before this one, nearest first.
  template <class Add>
  TREEFOLD_DEVICE void earlier(int tile, const Add& add) const {
#pragma unroll 1
    for (; tile != 0; tile &= tile - 1) add(Accumulator(levels[__ffs(tile) - 1]));
  }
};

}  // namespace treefold::detail::gpu
