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

template <int count, class Operator, class Accumulator>
TREEFOLD_INLINE Accumulator reduce_run(const Operator& op, const Accumulator* run) {
  if constexpr (count == 1) {
    return run[0];
  } else {
    return op(reduce_run<count / 2>(op, run), reduce_run<count / 2>(op, run + count / 2));
  }
}

// Adds the total of an earlier block onto each accumulator, from the left.
template <int count, class Operator, class Accumulator>
TREEFOLD_INLINE void prepend(const Operator& op, Accumulator earlier, Accumulator* run) {
  TREEFOLD_UNROLL
  for (int i = 0; i < count; ++i) run[i] = op(earlier, run[i]);
}

// Inclusive, in place.
template <int count, class Operator, class Accumulator>
TREEFOLD_INLINE void scan_run(const Operator& op, Accumulator* run) {
  if constexpr (count > 1) {
    scan_run<count / 2>(op, run);
    scan_run<count / 2>(op, run + count / 2);
    prepend<count / 2>(op, run[count / 2 - 1], run + count / 2);
  }
}

}  // namespace treefold::detail
