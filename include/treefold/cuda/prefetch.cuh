// Fetches input into L2 before it is needed. The GPU's writes pass through L2, so earlier kernels may still
// be making that input.
#pragma once

#include <cstdint>

#include "treefold/cuda/instructions.cuh"
#include "treefold/plan/grid.hpp"

namespace treefold::detail::gpu {

// The block's last thread does it, since the first warp has the look-back to do.
template <class Source>
TREEFOLD_DEVICE void prefetch_ahead(const Prefetch& prefetch, const Source& source) {
  if constexpr (requires { source.data; }) {
    if (prefetch.bytes == 0 || threadIdx.x != blockDim.x - 1) return;
    const std::int64_t first =
        prefetch.first + ((prefetch.step * blockIdx.x >> prefetch_fraction_bits) & -vector_bytes);
    const std::int64_t begin = first > prefetch.begin ? first : prefetch.begin;
    const std::int64_t end = first + prefetch.bytes < prefetch.end ? first + prefetch.bytes : prefetch.end;
    if (begin < end)
      prefetch_to_l2(reinterpret_cast<std::uintptr_t>(source.data) + begin, static_cast<int>(end - begin));
  }
}

}  // namespace treefold::detail::gpu
