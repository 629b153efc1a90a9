// The caller's own OpenCL buffers, and operators and functions written in OpenCL C. It needs no OpenCL
// header.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "treefold/core/view.hpp"
#include "treefold/executor.hpp"

struct _cl_mem;  // NOLINT(bugprone-reserved-identifier): cl_mem points to this

namespace treefold {

namespace detail {
void* opencl_pointer(_cl_mem* buffer);
}

// Stands for the start of a buffer for as long as that lives, as a Buffer's `data()` does on OpenCL. Like a
// CUDA pointer, it can be added to and viewed, but not read through.
template <class T = void>
T* opencl_pointer(_cl_mem* buffer) {
  return static_cast<T*>(detail::opencl_pointer(buffer));
}

template <class T>
View<T> view(_cl_mem* buffer, const Dims& shape, const Dims& strides) {
  return {Space::opencl, treefold::opencl_pointer<T>(buffer), 0, shape, strides};
}

template <class T>
View<T> view(_cl_mem* buffer, const Dims& shape) {
  return treefold::view<T>(buffer, shape, row_major_strides(shape));
}

// What such a pointer stands for. The buffer is not retained.
struct OpenClMemory {
  _cl_mem* buffer;
  std::int64_t byte_offset;
};
OpenClMemory opencl_memory(const void* pointer);

// The executor's queue, which is not retained. Throws if it is another back end's.
_cl_command_queue* opencl_queue(const Executor& executor);

// The text of treefold/collectives.cl, to put before your own kernels' source.
std::string_view opencl_collectives_source();

// An operator on T, whose source defines `T name(T earlier, T later)`. custom.hpp says what the rest means.
template <class T>
struct OpenClOperator {
  std::string source;
  std::string name = "combine";
  std::string type = {};  // the source's name for T, unless that is a number
  std::optional<T> identity = std::nullopt;
  bool associative = false;
};

// A function for a transform, whose source defines `R name(...)` of a `long` index, an element or two.
template <class R>
struct OpenClFunction {
  std::string source;
  std::string name = "apply";
  std::array<std::string, 2> input_types = {};  // the source's names for those that are not numbers
};

}  // namespace treefold
