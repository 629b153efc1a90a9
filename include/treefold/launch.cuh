// Launches a kernel, and says what failed and why. Header-only.
#pragma once

#include <cuda_runtime_api.h>
#include <cxxabi.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <string>
#include <type_traits>

#include "treefold/cuda/launch_limits.hpp"
#include "treefold/cuda/status.hpp"

namespace treefold {

struct LaunchOptions {
  Extent3 grid;
  Extent3 block;
  detail::AnyInteger shared_bytes = 0;  // dynamic
  cudaStream_t stream = nullptr;
  bool wait = false;  // for the stream, so that a fault in the kernel is thrown too
};

namespace detail::gpu {

TREEFOLD_LOCAL std::string kernel_name(const void* kernel) {
  const char* mangled = nullptr;
  if (const cudaError_t status = cudaFuncGetName(&mangled, kernel); status != cudaSuccess) {
    tolerate(status);
    return "a kernel";
  }
  const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr),
                                                    std::free);
  return name ? name.get() : mangled;
}

// What more there is to say than the status does.
TREEFOLD_LOCAL std::string launch_fault(const void* kernel, const LaunchShape& shape, cudaError_t status) {
  int device = 0;
  cudaDeviceProp gpu{};
  cudaFuncAttributes code{};
  if (status == cudaErrorIllegalAddress || status == cudaErrorMisalignedAddress ||
      status == cudaErrorAssert || status == cudaErrorLaunchFailure || status == cudaErrorIllegalInstruction)
    return "earlier work on this GPU had already failed";
  if (cudaGetDevice(&device) != cudaSuccess || cudaGetDeviceProperties(&gpu, device) != cudaSuccess)
    return {};
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion)
    return join("it was not compiled for this GPU; add -arch=sm_", gpu.major, gpu.minor);
  if (cudaFuncGetAttributes(&code, kernel) != cudaSuccess) return {};
  return resource_fault(
      shape, {code.numRegs, code.maxThreadsPerBlock, static_cast<std::int64_t>(code.sharedSizeBytes),
              code.maxDynamicSharedSizeBytes, gpu.regsPerBlock,
              static_cast<std::int64_t>(gpu.sharedMemPerBlockOptin)});
}

TREEFOLD_LOCAL void launch_untyped(const void* kernel, const LaunchOptions& options, void** arguments,
                                   cudaLaunchAttribute* attribute) {
  const LaunchShape shape = {options.grid, options.block, options.shared_bytes.value};
  const auto subject = [&] {
    return join(kernel_name(kernel), " with a grid of ", to_string(shape.grid), " and a block of ",
                to_string(shape.block));
  };
  if (const std::string fault = shape_fault(shape); !fault.empty())
    fail(ErrorKind::value, "could not launch ", subject(), ": ", fault);

  const auto narrowed = [](const Extent3& extent) {
    return dim3(static_cast<unsigned>(extent.x), static_cast<unsigned>(extent.y),
                static_cast<unsigned>(extent.z));
  };
  const cudaLaunchConfig_t config = {narrowed(shape.grid),
                                     narrowed(shape.block),
                                     static_cast<std::size_t>(shape.shared_bytes),
                                     options.stream,
                                     attribute,
                                     attribute != nullptr ? 1U : 0U};
  if (const cudaError_t status = cudaLaunchKernelExC(&config, kernel, arguments); status != cudaSuccess) {
    const std::string fault = launch_fault(kernel, shape, status);
    fail(status == cudaErrorMemoryAllocation ? ErrorKind::memory : ErrorKind::device, "could not launch ",
         subject(), ": ", fault.empty() ? describe(status) : join(fault, ". CUDA says: ", describe(status)));
  }
  if (!options.wait) return;
  // A fault takes the context down, and with it the kernel's name.
  const std::string launched = subject();
  if (const cudaError_t status = cudaStreamSynchronize(options.stream); status != cudaSuccess)
    fail(ErrorKind::device, launched, ", or work queued before it, failed: ", describe(status));
}

template <class... Parameters>
void launch_with(void (*kernel)(Parameters...), const LaunchOptions& options, cudaLaunchAttribute* attribute,
                 const std::type_identity_t<Parameters>&... arguments) {
  std::array<void*, sizeof...(Parameters) + 1> addresses = {
      const_cast<void*>(static_cast<const void*>(std::addressof(arguments)))...};
  launch_untyped(reinterpret_cast<const void*>(kernel), options, addresses.data(), attribute);
}

}  // namespace detail::gpu

// A null stream means what it does in the caller's own file, whichever copy of the code above the linker
// keeps.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define TREEFOLD_DEFAULT_STREAM cudaStreamPerThread
inline namespace per_thread_stream {
#else
#define TREEFOLD_DEFAULT_STREAM cudaStreamLegacy
inline namespace legacy_stream {
#endif

// As `kernel<<<grid, block, shared_bytes, stream>>>(arguments...)`, on the current device, but throws an
// Error if the launch fails.
template <class... Parameters>
void launch(void (*kernel)(Parameters...), LaunchOptions options,
            const std::type_identity_t<Parameters>&... arguments) {
  if (options.stream == nullptr) options.stream = TREEFOLD_DEFAULT_STREAM;
  detail::gpu::launch_with(kernel, options, nullptr, arguments...);
}

}  // inline namespace
}  // namespace treefold
