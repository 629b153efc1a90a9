// The evaluation order on a power-of-two run of accumulators. Every back end builds its tree from these.
#pragma once

#include "treefold/core/config.hpp"

#ifdef __CUDA_ARCH__
#define TREEFOLD_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define TREEFOLD_UNROLL
#else
#define TREEFOLD_UNROLL _Pragma("GCC unroll 32")
#endif

namespace treefold::detail {

// In all of these, only the first `valid` accumulators are real, and the operator sees no others.
template <int count, class Operator, class Accumulator>
TREEFOLD_INLINE Accumulator reduce_run(const Operator& op, const Accumulator* run, int valid = count) {
  if constexpr (count == 1) {
    return run[0];
  } else {
    const Accumulator left = reduce_run<count / 2>(op, run, valid);
    if (valid <= count / 2) return left;
    return op(left, reduce_run<count / 2>(op, run + count / 2, valid - count / 2));
  }
}

// As `reduce_run`, and calls `keep(k, total)` for each real k > 0 with the largest aligned block that ends
// just before it.
template <int count, int first = 0, class Operator, class Accumulator, class Keep>
TREEFOLD_INLINE Accumulator join_run(const Operator& op, const Accumulator* run, int valid,
                                     const Keep& keep) {
  if constexpr (count == 1) {
    return run[first];
  } else {
    const Accumulator left = join_run<count / 2, first>(op, run, valid, keep);
    if (valid <= first + count / 2) return left;
    keep(first + count / 2, left);
    return op(left, join_run<count / 2, first + count / 2>(op, run, valid, keep));
  }
}

// Adds the total of an earlier block onto each accumulator, from the left.
template <int count, class Operator, class Accumulator>
TREEFOLD_INLINE void prepend(const Operator& op, Accumulator earlier, Accumulator* run, int valid = count) {
  TREEFOLD_UNROLL
  for (int i = 0; i < count; ++i) {
    if (i < valid) run[i] = op(earlier, run[i]);
  }
}

// Inclusive, in place.
template <int count, class Operator, class Accumulator>
TREEFOLD_INLINE void scan_run(const Operator& op, Accumulator* run, int valid = count) {
  if constexpr (count > 1) {
    scan_run<count / 2>(op, run, valid);
    scan_run<count / 2>(op, run + count / 2, valid - count / 2);
    prepend<count / 2>(op, run[count / 2 - 1], run + count / 2, valid - count / 2);
  }
}

}  // namespace treefold::detail
