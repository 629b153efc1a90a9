// What a kernel can be passed.
#pragma once

#include <cstdint>
#include <string_view>

#include "treefold/core/index_array.hpp"
#include "treefold/plan/lines.hpp"

namespace treefold::detail::opencl {

static_assert(sizeof(long) == 8);
#include "opencl/kernels/arguments.h"

enum class Access : std::uint8_t { read, write, both };

// For a TF_ARRAY parameter. It may be null if the kernel makes no use of it.
struct Array {
  const void* address = nullptr;
  DType dtype = DType::uint8;
  std::int64_t step = 1;
  Access access = Access::read;
  std::string_view name = "an input";  // for a message
};

inline Array array_of(const IndexArray& indices) { return {indices.data, indices.dtype, indices.step}; }
inline Array array_of(const IndexOutput& indices) {
  return {indices.data, indices.dtype, indices.step, Access::write, "out_keys"};
}

struct LocalBytes {
  std::int64_t bytes;
};

inline TfOffsets plain(const Offsets& offsets) {
  return {offsets.in, offsets.out, offsets.per_line, offsets.in2};
}
inline TfAxis plain(const Axis& axis) { return {axis.extent, plain(axis.step)}; }

}  // namespace treefold::detail::opencl
