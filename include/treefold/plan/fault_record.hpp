// Where a stream's kernels leave a fault for the executor's `wait`.
#pragma once

#include <cstdint>

#include "treefold/core/fault.hpp"

namespace treefold::detail::gpu {

// In the device's memory, and all zeros while there is no fault.
struct FaultRecord {
  unsigned long long precedence;
  unsigned lock;
  Fault fault;
};

struct FaultSink {
  static constexpr int index_bits = 44;
  static constexpr std::uint64_t last_launch = (std::uint64_t{1} << (63 - index_bits)) - 1;

  FaultRecord* record;
  std::uint64_t launch;  // counted from the last wait

#ifdef __CUDACC__
  // The earliest launch's fault at the lowest index is kept, in whatever order threads come.
  __device__ __noinline__ void report(Fault fault) const {
    constexpr std::int64_t last_index = (std::int64_t{1} << index_bits) - 1;
    const unsigned long long precedence =
        ~(launch << index_bits | (fault.index < last_index ? fault.index : +last_index));
    if (atomicMax(&record->precedence, precedence) >= precedence) return;
    for (bool done = false; !done;) {
      if (atomicMax(&record->precedence, precedence) != precedence) return;
      if (atomicCAS(&record->lock, 0U, 1U) != 0) continue;
      __threadfence();
      if (atomicMax(&record->precedence, precedence) == precedence) record->fault = fault;
      __threadfence();
      atomicExch(&record->lock, 0U);
      done = true;
    }
  }
#endif
};

}  // namespace treefold::detail::gpu
