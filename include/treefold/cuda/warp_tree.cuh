// The order across the lanes of a warp. Every lane must make these calls.
#pragma once

#include "treefold/cuda/instructions.cuh"

namespace treefold::detail::gpu {

inline constexpr int lane_bits = 5;

// Joins each lane's value with that of the lane `distance` away, and returns that lane's.
template <class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator join_lanes(const Operator& op, Accumulator& value, int distance) {
  const Accumulator other = shuffle_xor(value, distance);
  const bool on_right = (lane_index() & distance) != 0;
  value = op(choose(on_right, other, value), choose(on_right, value, other));
  return other;
}

// Levels `from` to `to` of the tree over the lanes. Every lane gets the total of its subtree.
template <int from = 0, int to = lane_bits, class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator reduce_lanes(const Operator& op, Accumulator value) {
#pragma unroll
  for (int bit = from; bit < to; ++bit) join_lanes(op, value, 1 << bit);
  return value;
}

// The total of `count` rows of 32, where a lane's `values[k]` is its element of row k. Two rows share each
// shuffle, by going to different lanes, so the whole takes about `count` shuffles and not 5 for each row.
template <int count, int bit = 0, class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator reduce_warp_rows(const Operator& op, Accumulator* values) {
  if constexpr (count == 1) {
    // The low bits of the lane now number the rows.
    return reduce_lanes<0, bit>(op, reduce_lanes<bit, lane_bits>(op, values[0]));
  } else {
    const bool on_right = (lane_index() >> bit & 1) != 0;
#pragma unroll
    for (int pair = 0; pair < count / 2; ++pair) {
      const Accumulator even = values[2 * pair];
      const Accumulator odd = values[2 * pair + 1];
      const Accumulator other = shuffle_xor(choose(on_right, even, odd), 1 << bit);
      values[pair] = op(choose(on_right, other, even), choose(on_right, odd, other));
    }
    return reduce_warp_rows<count / 2, bit + 1>(op, values);
  }
}

// The tree over the lanes, with what each lane needs for a scan.
template <class Accumulator>
struct LaneTree {
  Accumulator total;
  Accumulator sibling[lane_bits];

  template <class Operator>
  TREEFOLD_DEVICE LaneTree(const Operator& op, const Accumulator& value) : total(value) {
#pragma unroll
    for (int bit = 0; bit < lane_bits; ++bit) sibling[bit] = join_lanes(op, total, 1 << bit);
  }

  // Calls `add` on the total of each block of lanes before this one, nearest first.
  template <class Add>
  TREEFOLD_DEVICE void earlier(const Add& add) const {
#pragma unroll
    for (int bit = 0; bit < lane_bits; ++bit) {
      if ((lane_index() >> bit & 1) != 0) add(sibling[bit]);
    }
  }
};

}  // namespace treefold::detail::gpu
