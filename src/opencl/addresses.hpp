// Gives each buffer a range of addresses that no real memory has. The rest of the library can then treat a
// place in a cl_mem as a pointer: add to it, test its alignment, and look for overlaps.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "opencl/loader.hpp"

namespace treefold::detail::opencl {

struct Location {
  cl_mem buffer;
  cl_context context;
  cl_mem_flags flags;
  std::int64_t buffer_bytes;
  std::int64_t byte_offset;  // may be outside the buffer
};

// Of a caller's buffer. A sub-buffer's lies within its parent's range.
void* address_of(cl_mem buffer);

struct ReleaseBuffer {
  void operator()(void* address) const noexcept;
};

// A buffer of the library's own, held by its address.
using OwnedBuffer = std::unique_ptr<void, ReleaseBuffer>;
OwnedBuffer adopt(Owned<cl_mem> buffer);

// Throws if the address is no buffer's. `what` names it.
Location locate(const void* address, std::string_view what);

}  // namespace treefold::detail::opencl
