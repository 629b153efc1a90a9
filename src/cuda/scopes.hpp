// The CUDA runtime's current state, and changes to it that last for a scope.
#pragma once

#include "treefold/cuda/status.hpp"

namespace treefold::detail::gpu {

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
