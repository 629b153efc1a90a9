// The tree over the runs of each line in a tile, built in place in the runs' nodes.
// Afterwards node 0 holds the line's total, and node j > 0 the total of the block that ends just before
// run j and is as long as j's lowest set bit. A line may have any number of runs.
#pragma once

#include "treefold/cuda/tile.cuh"

namespace treefold::detail::gpu {

// Three levels of the tree, over nodes that are `stride` runs apart, and then the levels above.
template <class Types, int stride = 1>
TREEFOLD_DEVICE void join_nodes(const typename Types::Operator& op, const TileRun& run, int runs) {
  constexpr int radix = sizeof(typename Types::Accumulator) <= 8 ? 8 : 4;
  if constexpr (stride < max_block_threads) {
    if (stride >= runs) return;
    __syncthreads();
    if (run.count > 0 && run.index % (radix * stride) == 0) {
      const int left = runs - run.index;
      typename Types::Accumulator totals[radix];
#pragma unroll
      for (int k = 0; k < radix; ++k)
        totals[k] = k * stride < left ? Types::node(run.slot, k * stride) : op.neutral();
      Types::node(run.slot, 0) = join_run<radix>(op, totals, radix, [&](int k, const auto& before) {
        if (k * stride < left) Types::node(run.slot, k * stride) = before;
      });
    }
    join_nodes<Types, stride * radix>(op, run, runs);
  }
}

// Every thread of the block must call this. The nodes are ready when it returns.
template <class Types>
TREEFOLD_DEVICE void build_run_tree(const typename Types::Operator& op, const Tile& tile,
                                    const TileRun& run) {
  if (run.count > 0) Types::node(run.slot, 0) = RunWorker<Types>(op, run).reduce();
  join_nodes<Types>(op, run, divide_up<unsigned>(tile.positions, Types::run_items));
  __syncthreads();
}

}  // namespace treefold::detail::gpu
