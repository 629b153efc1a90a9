// OpenCL's functions, found at run time, so that a machine with no loader still runs everything else.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <string>
#include <type_traits>

#include "treefold/core/message.hpp"

#define TREEFOLD_OPENCL_FUNCTIONS(X) \
  X(BuildProgram);                   \
  X(CreateBuffer);                   \
  X(CreateCommandQueue);             \
  X(CreateContext);                  \
  X(CreateKernel);                   \
  X(CreateProgramWithSource);        \
  X(EnqueueBarrierWithWaitList);     \
  X(EnqueueNDRangeKernel);           \
  X(EnqueueReadBuffer);              \
  X(EnqueueWriteBuffer);             \
  X(Finish);                         \
  X(GetCommandQueueInfo);            \
  X(GetDeviceIDs);                   \
  X(GetDeviceInfo);                  \
  X(GetKernelWorkGroupInfo);         \
  X(GetMemObjectInfo);               \
  X(GetPlatformIDs);                 \
  X(GetPlatformInfo);                \
  X(GetProgramBuildInfo);            \
  X(ReleaseCommandQueue);            \
  X(ReleaseContext);                 \
  X(ReleaseKernel);                  \
  X(ReleaseMemObject);               \
  X(ReleaseProgram);                 \
  X(RetainCommandQueue);             \
  X(RetainContext);                  \
  X(SetKernelArg)

namespace treefold::detail::opencl {

struct Api {
#define TREEFOLD_DECLARE(name) decltype(&cl##name) name  // NOLINT(bugprone-macro-parentheses)
  TREEFOLD_OPENCL_FUNCTIONS(TREEFOLD_DECLARE);
#undef TREEFOLD_DECLARE
};

// Throws, saying why, if there is no loader or this is a forked child.
const Api& api();

// As "CL_OUT_OF_RESOURCES (-5)".
std::string describe(cl_int status);
ErrorKind kind_of(cl_int status);

// `doing` completes "could not ...".
template <class... Parts>
void check(cl_int status, const Parts&... doing) {
  if (status != CL_SUCCESS) fail(kind_of(status), "could not ", doing..., ": ", describe(status));
}

// Calls one of the functions that return a handle and take the status last.
template <class Create, class... Arguments>
auto create(std::string_view doing, Create function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  const auto handle = function(arguments..., &status);
  check(status, doing);
  return handle;
}

// Calls one of the Get...Info functions. The last of `subject` is what is asked for.
template <class T, class Get, class... Subject>
T info(Get function, Subject... subject) {
  constexpr std::string_view doing = "ask OpenCL about an object";
  T value{};
  if constexpr (std::is_same_v<T, std::string>) {
    std::size_t bytes = 0;
    check(function(subject..., 0, nullptr, &bytes), doing);
    value.resize(bytes);
    if (bytes > 0) check(function(subject..., bytes, value.data(), nullptr), doing);
    value.erase(value.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
  } else {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a handle
    check(function(subject..., sizeof(T), static_cast<void*>(&value), nullptr), doing);
  }
  return value;
}

struct Release {
  void operator()(cl_command_queue queue) const noexcept;
  void operator()(cl_context context) const noexcept;
  void operator()(cl_kernel kernel) const noexcept;
  void operator()(cl_mem buffer) const noexcept;
  void operator()(cl_program program) const noexcept;
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

}  // namespace treefold::detail::opencl
