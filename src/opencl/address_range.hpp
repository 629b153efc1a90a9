// The addresses that stand for OpenCL buffers. No processor has memory there.
#pragma once

#include <cstdint>

namespace treefold::detail {

// They have this bit set, and none above it.
inline constexpr int opencl_address_bit = 61;

inline bool is_opencl_address(const void* address) {
  static_assert(sizeof(address) == 8);
  return reinterpret_cast<std::uintptr_t>(address) >> opencl_address_bit == 1;
}

}  // namespace treefold::detail
