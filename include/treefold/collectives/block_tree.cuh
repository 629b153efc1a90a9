// The order across the items of a block of any shape.
//
// A thread's items are cut into leaves, runs of the largest power of two that divides their number. Warps
// scan groups of 32 leaves, and the first warp then joins the groups' totals. Afterwards node 0 holds the
// block's total, and node g > 0 the total of the block of groups that ends just before group g and is as long
// as g's lowest set bit.
#pragma once

#include "treefold/collectives/operand.cuh"
#include "treefold/core/order.hpp"
#include "treefold/cuda/warp_tree.cuh"
#include "treefold/plan/divisor.hpp"

namespace treefold::detail::gpu {

TREEFOLD_DEVICE int thread_in_block() {
  return static_cast<int>(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z));
}
TREEFOLD_DEVICE int threads_in_block() { return static_cast<int>(blockDim.x * blockDim.y * blockDim.z); }

// In place of a count: every item of the block is real, which the compiler then knows.
struct EveryItem {};

// Two arrays, so that two barriers are enough for calls in a row: totals are read only between a call's
// barriers, and nodes are written only there.
template <class Accumulator, int leaves>
struct alignas(16) BlockStorage {
  Accumulator totals[warp_size * leaves];
  Accumulator nodes[warp_size * leaves];

  TREEFOLD_DEVICE static BlockStorage& get() {
    __shared__ BlockStorage storage;
    return storage;
  }
};

template <class Operator, int items, class Count>
class BlockTree {
 public:
  using Accumulator = typename Operator::Accumulator;
  static constexpr int run = items & -items;
  static constexpr int leaves = items / run;
  static_assert(!std::is_same_v<Count, bool>,
                "treefold: pass how many of the block's first items are real, not a flag");
  static_assert(items <= warp_size || leaves == 1,
                "treefold: a thread may have up to 32 items, or a larger power of two");

  TREEFOLD_DEVICE BlockTree(const Operator& op, Count valid)
      : op_(op),
        storage_(shared_at<Storage>(slot_of(&Storage::get()))),
        thread_(thread_in_block()),
        count_(threads_in_block() * items) {
    if constexpr (!whole && !std::is_same_v<Count, bool>) {
      if (valid <= 0) count_ = 0;
      if (valid > 0 && static_cast<std::uint64_t>(valid) < static_cast<std::uint64_t>(count_))
        count_ = static_cast<int>(valid);
    }
  }

  [[nodiscard]] TREEFOLD_DEVICE bool empty() const { return !whole && count_ == 0; }
  // How many of the thread's items from `first` on are real. It may be negative, or more than there are.
  [[nodiscard]] TREEFOLD_DEVICE int valid_from(int first) const {
    return whole ? items - first : count_ - thread_ * items - first;
  }

  // Every thread of the block must call this, or `build_for_total`, before anything below.
  template <bool for_scan = true>
  TREEFOLD_DEVICE LaneTree<Accumulator, leaves> build(const Accumulator* values) const {
    Accumulator totals[leaves];
#pragma unroll
    for (int leaf = 0; leaf < leaves; ++leaf)
      totals[leaf] = reduce_run<run>(op_, values + leaf * run, valid_from(leaf * run));
    const LaneTree<Accumulator, leaves> lanes(op_, totals, lane(),
                                              whole ? leaves : divide_up(valid_from(0), run));
#pragma unroll
    for (int leaf = 0; leaf < leaves; ++leaf) {
      const unsigned index = thread_ * leaves + leaf;
      if (valid_from(leaf * run) > 0 && (index % warp_size == warp_size - 1 || index == leaf_count() - 1))
        storage_.totals[index / warp_size] = lanes.prefix(leaf);
    }
    join_groups<for_scan>();
    return lanes;
  }

  TREEFOLD_DEVICE void build_for_total(const Accumulator* values) const {
    if constexpr (reduces_in_one_instruction<Operator> && whole && leaves == 1) {
      if (leaf_count() % warp_size == 0) {
        const Accumulator total =
            reduce_in_one_instruction<Operator>(whole_warp, reduce_run<run>(op_, values));
        if (lane() == 0) storage_.totals[static_cast<unsigned>(thread_) / warp_size] = total;
        return join_groups<false>();
      }
    }
    build<false>(values);
  }

  // Of a block that is not empty.
  [[nodiscard]] TREEFOLD_DEVICE Accumulator total() const { return storage_.nodes[0]; }

  // Calls `add` on the total of each block of groups before one of the thread's leaves, nearest first.
  template <class Add>
  TREEFOLD_DEVICE void earlier_groups(int leaf, const Add& add) const {
    unsigned group = static_cast<unsigned>(thread_ * leaves + leaf) / warp_size;
    if constexpr (items == 1 && small) {
      // Unrolled, so that the loads overlap.
#pragma unroll
      for (int size = 1; size < warp_size; size *= 2) {
        if ((group & size) != 0) add(Accumulator(storage_.nodes[group & -size]));
      }
    } else {
#pragma unroll 1
      for (; group != 0; group &= group - 1) add(Accumulator(storage_.nodes[group]));
    }
  }

 private:
  using Storage = BlockStorage<Accumulator, leaves>;
  static constexpr bool whole = std::is_same_v<Count, EveryItem>;
  static constexpr bool small = sizeof(Accumulator) <= 8;
  // How many nodes a thread joins in registers.
  static constexpr int radix = small ? 8 : 2;

  [[nodiscard]] TREEFOLD_DEVICE int lane() const { return thread_ & (warp_size - 1); }
  [[nodiscard]] TREEFOLD_DEVICE unsigned leaf_count() const { return divide_up<unsigned>(count_, run); }

  template <bool for_scan>
  TREEFOLD_DEVICE void join_groups() const {
    __syncthreads();
    join_levels<for_scan, 1>(divide_up<unsigned>(leaf_count(), warp_size));
    __syncthreads();
  }

  // Joins nodes that are `stride` groups apart, and then the levels above. A block never has more groups than
  // threads.
  template <bool for_scan, int stride>
  TREEFOLD_DEVICE void join_levels(unsigned groups) const {
    constexpr int most_groups = warp_size * leaves;
    if (const unsigned first = thread_ * radix * stride; first < groups) {
      const Accumulator* from = (stride == 1 ? storage_.totals : storage_.nodes) + first;
      constexpr int width = leaves == 1 && radix * stride > most_groups ? most_groups / stride : radix;
      with_count<width>(static_cast<int>(divide_up(groups - first, stride)), [&](int valid) {
        Accumulator totals[width] = {};
#pragma unroll
        for (int k = 0; k < width; ++k) {
          if (k < valid) totals[k] = from[k * stride];
        }
        storage_.nodes[first] = join_run<width>(op_, totals, valid, [&](int k, const Accumulator& before) {
          if (for_scan) storage_.nodes[first + k * stride] = before;
        });
      });
    }
    if constexpr (radix * stride < most_groups) {
      if (groups <= radix * stride) return;
      most_groups <= warp_size * radix * stride ? __syncwarp() : __syncthreads();
      join_levels<for_scan, radix * stride>(groups);
    }
  }

  const Operator& op_;
  Storage& storage_;
  int thread_;
  int count_;  // of real items
};

}  // namespace treefold::detail::gpu
