// The order across the lanes of a warp. Every lane must make these calls.
#pragma once

#include <bit>

#include "treefold/core/operators.hpp"
#include "treefold/cuda/instructions.cuh"

namespace treefold::detail::gpu {

inline constexpr int lane_bits = 5;
template <unsigned power_of_two>
inline constexpr int bits_below = std::countr_zero(power_of_two);

// Joins each lane's value with that of the lane `distance` away, and returns that lane's.
template <class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator join_lanes(const Operator& op, Accumulator& value, int distance, int lane) {
  const Accumulator other = shuffle_xor(value, distance);
  const bool on_right = !Commutative<Operator> && (lane & distance) != 0;
  value = op(choose(on_right, other, value), choose(on_right, value, other));
  return other;
}

// Levels `from` to `to` of the tree over the lanes. Every lane gets the total of its subtree.
template <int from = 0, int to = lane_bits, class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator reduce_lanes(const Operator& op, Accumulator value, int lane = lane_index()) {
#pragma unroll
  for (int bit = from; bit < to; ++bit) join_lanes(op, value, 1 << bit, lane);
  return value;
}

// Each `count` neighbouring lanes have as many rows, of which a lane's `values[k]` is its element of row k.
// The k-th of those lanes gets the total of row k. Two rows share each shuffle, by going to different lanes,
// so the whole takes about `count` shuffles and not 5 for each row.
template <int count, int bit = 0, class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator reduce_each_row(const Operator& op, Accumulator* values) {
  if constexpr (count == 1) {
    return values[0];
  } else {
    const bool on_right = (lane_index() >> bit & 1) != 0;
#pragma unroll
    for (int pair = 0; pair < count / 2; ++pair) {
      const Accumulator even = values[2 * pair];
      const Accumulator odd = values[2 * pair + 1];
      const Accumulator other = shuffle_xor(choose(on_right, even, odd), 1 << bit);
      if constexpr (Commutative<Operator>) {
        values[pair] = op(choose(on_right, odd, even), other);
      } else {
        values[pair] = op(choose(on_right, other, even), choose(on_right, odd, other));
      }
    }
    return reduce_each_row<count / 2, bit + 1>(op, values);
  }
}

// The total of `count` rows of 32, one after another.
template <int count, class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator reduce_warp_rows(const Operator& op, Accumulator* values) {
  constexpr int row_bits = bits_below<count>;
  return reduce_lanes<0, row_bits>(op,
                                   reduce_lanes<row_bits, lane_bits>(op, reduce_each_row<count>(op, values)));
}

// The scan of a warp's leaves, of which each lane has `leaves` in a row. Their number is odd, so they are cut
// into groups of 32 that start anywhere in a lane, and each group is scanned by itself.
template <class Accumulator, int leaves = 1>
class LaneTree {
 public:
  // Only the first `valid` of the lane's leaves are real, and no real leaf comes after one that is not.
  template <class Operator>
  TREEFOLD_DEVICE LaneTree(const Operator& op, const Accumulator* values, int lane, int valid = leaves)
      : first_(lane * leaves) {
#pragma unroll
    for (int leaf = 0; leaf < leaves; ++leaf) prefix_[leaf] = values[leaf];
#pragma unroll
    for (int bit = 0; bit < lane_bits; ++bit) {
      Accumulator left = left_half_of_first(bit);
#pragma unroll
      for (int leaf = 0; leaf < leaves; ++leaf) {
        sibling_[leaf][bit] = left;
        if (on_right(leaf, bit) && leaf < valid) prefix_[leaf] = op(left, prefix_[leaf]);
        if (leaf + 1 < leaves) left = choose(on_right(leaf, bit), left, prefix_[leaf]);
      }
    }
  }

  // For lines that start at any lane. `index` is the lane's place in its own, and has `levels` bits in every
  // lane.
  template <class Operator>
  TREEFOLD_DEVICE LaneTree(const Operator& op, const Accumulator& value, int lane, int index, int levels)
      : first_(index) {
    prefix_[0] = value;
#pragma unroll
    for (int bit = 0; bit < lane_bits; ++bit) {
      if (bit == levels) break;
      sibling_[0][bit] = shuffle(prefix_[0], lane - (index & ((1 << bit) - 1)) - 1);
      if (on_right(0, bit)) prefix_[0] = op(sibling_[0][bit], prefix_[0]);
    }
  }

  // The total of the leaf's group, up to and with the leaf.
  [[nodiscard]] TREEFOLD_DEVICE const Accumulator& prefix(int leaf = 0) const { return prefix_[leaf]; }

  // Calls `add` on the total of each block before the leaf in its group, nearest first.
  template <class Add>
  TREEFOLD_DEVICE void earlier(const Add& add, int leaf = 0) const {
#pragma unroll
    for (int bit = 0; bit < lane_bits; ++bit) {
      if (on_right(leaf, bit)) add(sibling_[leaf][bit]);
    }
  }

 private:
  [[nodiscard]] TREEFOLD_DEVICE bool on_right(int leaf, int bit) const {
    return ((first_ + leaf) >> bit & 1) != 0;
  }

  // If the lane's first leaf is in the right half of its block at this level, the total of the left half.
  [[nodiscard]] TREEFOLD_DEVICE Accumulator left_half_of_first(int bit) const {
    if constexpr (leaves == 1) {
      return shuffle(prefix_[0], (1 << bit) - 1, whole_warp, 2 << bit);
    } else {
      // A left half that a later lane needs is the last one that ends in its own lane.
      Accumulator offered = prefix_[0];
#pragma unroll
      for (int leaf = 1; leaf < leaves; ++leaf) offered = choose(on_right(leaf, bit), offered, prefix_[leaf]);
      return shuffle(offered, (on_right(0, bit) ? (first_ >> bit << bit) - 1 : first_) / leaves);
    }
  }

  int first_;
  Accumulator prefix_[leaves];
  Accumulator sibling_[leaves][lane_bits];
};

}  // namespace treefold::detail::gpu
