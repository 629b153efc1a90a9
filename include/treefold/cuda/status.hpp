// Checks the CUDA runtime's statuses.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "treefold/core/message.hpp"

// A program and a shared library may each have a copy of the runtime, so neither may borrow the other's
// callers.
#define TREEFOLD_LOCAL [[gnu::visibility("hidden")]] inline

namespace treefold::detail::gpu {

// Also clears the runtime's record of the error, so that it is not blamed on the caller's next launch.
TREEFOLD_LOCAL std::string describe(cudaError_t status) {
  static_cast<void>(cudaGetLastError());
  return join(cudaGetErrorString(status), " (", cudaGetErrorName(status), ")");
}

// `action` completes "could not ...". Its parts are joined only on failure.
template <class... Parts>
TREEFOLD_LOCAL void check(cudaError_t status, const Parts&... action) {
  if (status == cudaSuccess) return;
  fail(status == cudaErrorMemoryAllocation ? ErrorKind::memory : ErrorKind::device, "CUDA could not ",
       action..., ": ", describe(status));
}

// For clean-up, which has nobody to tell. A fault of the device is sticky, so the next call still reports it.
TREEFOLD_LOCAL void tolerate(cudaError_t status) noexcept {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
}

}  // namespace treefold::detail::gpu
