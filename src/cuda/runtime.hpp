// Checked calls and scoped state for the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <string>
#include <string_view>

#include "message.hpp"

namespace treefold::detail::gpu {

// Also clears the runtime's record of the error, so that it is not blamed on the caller's next launch.
inline std::string describe(cudaError_t status) {
  static_cast<void>(cudaGetLastError());
  return join(cudaGetErrorString(status), " (", cudaGetErrorName(status), ")");
}

// `action` completes "could not ...". Its parts are joined only on failure.
template <class... Parts>
void check(cudaError_t status, const Parts&... action) {
  if (status == cudaSuccess) return;
  fail(status == cudaErrorMemoryAllocation ? ErrorKind::memory : ErrorKind::device, "CUDA could not ",
       action..., ": ", describe(status));
}

// For clean-up, which has nobody to tell. A fault of the device is sticky, so the next call still reports it.
inline void tolerate(cudaError_t status) noexcept {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
}

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "get the current device");
  return device;
}

inline bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  check(cudaStreamIsCapturing(stream, &status), "use the stream");
  return status != cudaStreamCaptureStatusNone;
}

// Makes a device current for a scope.
class DeviceScope {
 public:
  explicit DeviceScope(int device) : device_(device), previous_(current_device()) {
    if (device_ != previous_) check(cudaSetDevice(device_), "switch to cuda:", device_);
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (device_ != previous_) tolerate(cudaSetDevice(previous_));
  }

 private:
  int device_;
  int previous_;
};

// Lets this thread allocate while a stream, its own or another thread's, is being captured.
class RelaxedCapture {
 public:
  RelaxedCapture() { check(cudaThreadExchangeStreamCaptureMode(&mode_), "relax the capture mode"); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { tolerate(cudaThreadExchangeStreamCaptureMode(&mode_)); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace treefold::detail::gpu
