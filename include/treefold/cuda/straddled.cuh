// Sixteen bytes at any address, as the two aligned vectors around them. Loading and cutting are apart so that
// several loads can be in flight.
#pragma once

#include <cstdint>

#include "treefold/cuda/instructions.cuh"
#include "treefold/plan/grid.hpp"

namespace treefold::detail::gpu {

struct Straddled {
  uint4 low;
  uint4 high;
  unsigned skipped;  // bytes

  // Reads up to 15 bytes before the sixteen, and 16 after.
  TREEFOLD_DEVICE static Straddled at(const void* address) {
    const auto skipped = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(address) % vector_bytes);
    const char* aligned = static_cast<const char*>(address) - skipped;
    return {load_vector(aligned), load_vector(aligned + vector_bytes), skipped};
  }

  [[nodiscard]] TREEFOLD_DEVICE uint4 cut() const {
    unsigned word[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
#pragma unroll
    for (int k = 0; k < 6; ++k) word[k] = choose((skipped & 8) != 0, word[k + 2], word[k]);
#pragma unroll
    for (int k = 0; k < 5; ++k) word[k] = choose((skipped & 4) != 0, word[k + 1], word[k]);
#pragma unroll
    for (int k = 0; k < 4; ++k) word[k] = __funnelshift_r(word[k], word[k + 1], 8 * skipped);
    return {word[0], word[1], word[2], word[3]};
  }
};

}  // namespace treefold::detail::gpu
