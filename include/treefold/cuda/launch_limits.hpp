// Says which limit a launch breaks. It needs no GPU, and none of CUDA's headers.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <string>

#include "treefold/core/message.hpp"

namespace treefold {

// A grid or a block. Unlike dim3 it keeps a count that is negative or past 32 bits, so that it can be
// reported.
struct Extent3 {
  constexpr Extent3(detail::AnyInteger in_x, detail::AnyInteger in_y = 1, detail::AnyInteger in_z = 1)
      : x(in_x.value), y(in_y.value), z(in_z.value) {}
  template <std::integral Integer>
  constexpr Extent3(Integer in_x) : Extent3(in_x, 1) {}
  template <class Dim3>
    requires requires(const Dim3& extent) { extent.z; }
  constexpr Extent3(const Dim3& extent) : Extent3(extent.x, extent.y, extent.z) {}

  std::int64_t x;
  std::int64_t y;
  std::int64_t z;
};

namespace detail::gpu {

struct LaunchShape {
  Extent3 grid;
  Extent3 block;
  std::int64_t shared_bytes;
};

// Of a kernel on a device.
struct KernelLimits {
  int registers;  // of a thread
  int most_threads;
  std::int64_t static_shared_bytes;
  std::int64_t most_dynamic_shared_bytes;
  int block_registers;  // the device's limits for one block
  std::int64_t block_shared_bytes;
};

inline std::string to_string(const Extent3& extent) {
  if (extent.y == 1 && extent.z == 1) return join(extent.x);
  return join(extent.x, " x ", extent.y, extent.z == 1 ? "" : join(" x ", extent.z));
}

// Each function below returns nothing if it finds no fault.
inline std::string extent_fault(std::string_view what, const Extent3& extent, const Extent3& most) {
  for (const auto& [axis, member] :
       {std::pair{".x", &Extent3::x}, {".y", &Extent3::y}, {".z", &Extent3::z}}) {
    if (extent.*member < 1 || extent.*member > most.*member)
      return join(what, axis, " is ", extent.*member, ", but must be from 1 to ", most.*member);
  }
  return {};
}

// These limits are the same on every GPU that CUDA supports.
inline std::string shape_fault(const LaunchShape& shape) {
  constexpr int most_threads = 1024;
  if (auto fault = extent_fault("grid", shape.grid, {INT32_MAX, 65535, 65535}); !fault.empty()) return fault;
  if (auto fault = extent_fault("block", shape.block, {most_threads, most_threads, 64}); !fault.empty())
    return fault;
  if (const std::int64_t threads = shape.block.x * shape.block.y * shape.block.z; threads > most_threads)
    return join("a block of ", threads, " threads is over the limit of ", most_threads);
  if (shape.shared_bytes < 0 || shape.shared_bytes > INT32_MAX)
    return join("shared_bytes is ", shape.shared_bytes, ", which no GPU has");
  return {};
}

inline std::string resource_fault(const LaunchShape& shape, const KernelLimits& limits) {
  const std::int64_t threads = shape.block.x * shape.block.y * shape.block.z;
  if (threads > limits.most_threads) {
    // Registers go to a warp eight at a time for each lane, and to a block for four warps at a time.
    const std::int64_t allotted = (threads + 127) / 128 * 128 * ((limits.registers + 7) / 8 * 8);
    if (allotted <= limits.block_registers)
      return join("the kernel's __launch_bounds__ allow at most ", limits.most_threads, " threads");
    return join(threads, " threads x ", limits.registers, " registers",
                threads * limits.registers > limits.block_registers ? "" : join(", rounded up to ", allotted),
                ", over the limit of ", limits.block_registers, " for a block; use at most ",
                limits.most_threads, " threads, or give the kernel __launch_bounds__(", threads, ")");
  }
  if (shape.shared_bytes <= limits.most_dynamic_shared_bytes) return {};
  if (limits.static_shared_bytes + shape.shared_bytes > limits.block_shared_bytes) {
    return join(shape.shared_bytes, " bytes of dynamic shared memory and ", limits.static_shared_bytes,
                " of static, over this GPU's limit of ", limits.block_shared_bytes, " for a block");
  }
  return join(shape.shared_bytes, " bytes of dynamic shared memory, over the kernel's limit of ",
              limits.most_dynamic_shared_bytes,
              "; raise that with cudaFuncSetAttribute and cudaFuncAttributeMaxDynamicSharedMemorySize");
}

}  // namespace detail::gpu
}  // namespace treefold
