// The one device, and the calls that only tune it. Its properties are in the command's device_properties.c.
#include "runtime/attributes.hpp"
#include "runtime/runtime.hpp"

namespace treefold::check {
namespace {

constexpr int played_version = 13000;

// By cudaLimit: the stack, printf's buffer and the heap. They are kept, and not enforced.
std::map<int, std::size_t>& limits() {
  static auto& limits = *new std::map<int, std::size_t>{{0, 1024}, {1, 1 << 20}, {2, 8 << 20}};
  return limits;
}

Status give(int* result, int value) {
  return serve([&](Runtime& /*runtime*/) { result_at(result) = value; });
}

}  // namespace

CUDA_CALL Status cudaGetDeviceCount(int* count) { return give(count, 1); }
CUDA_CALL Status cudaGetDevice(int* device) { return give(device, 0); }
CUDA_CALL Status cudaChooseDevice(int* device) { return give(device, 0); }
CUDA_CALL Status cudaDeviceCanAccessPeer(int* can) { return give(can, 0); }
CUDA_CALL Status cudaDriverGetVersion(int* version) { return give(version, played_version); }
CUDA_CALL Status cudaRuntimeGetVersion(int* version) { return give(version, played_version); }

CUDA_CALL Status cudaSetDevice(int device) {
  return serve([&](Runtime& /*runtime*/) { return device == 0 ? Status::success : Status::invalid_device; });
}
CUDA_CALL Status cudaInitDevice(int device) { return cudaSetDevice(device); }

CUDA_CALL Status cudaDeviceGetAttribute(int* value, Attribute attribute, int device) {
  return serve([&](Runtime& runtime) {
    if (device != 0) fail(Status::invalid_device);
    result_at(value) =
        static_cast<int>(std::min<std::int64_t>(value_of(attribute, runtime.settings.card), INT32_MAX));
  });
}

CUDA_CALL Status cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  for (int* priority : {least, greatest})
    if (priority != nullptr) *priority = 0;
  return Status::success;
}

CUDA_CALL Status cudaDeviceSetLimit(int limit, std::size_t value) {
  return serve([&](Runtime& /*runtime*/) { limits()[limit] = value; });
}

CUDA_CALL Status cudaDeviceGetLimit(std::size_t* value, int limit) {
  return serve([&](Runtime& /*runtime*/) { result_at(value) = limits()[limit]; });
}

CUDA_CALL Status cudaDeviceReset() {
  Runtime& runtime = Runtime::instance();
  const std::scoped_lock lock(runtime.mutex);
  runtime.sticky_error = Status::success;
  return serve([&](Runtime& /*runtime*/) {
    runtime.streams.finish_all();
    for (const auto& [base, region] : std::map(runtime.machine.memory.regions()))
      if (!region->is_freed() && !region->nameplate().made.addresses.empty())
        runtime.free(*region, host_trace());
  });
}

// These are hints, which change no result.
CUDA_CALL Status treefold_check_take_hint() {
  return serve([](Runtime& /*runtime*/) {});
}

#define CUDA_HINT(name) CUDA_CALL Status name() __attribute__((alias("treefold_check_take_hint")))
CUDA_HINT(cudaSetDeviceFlags);
CUDA_HINT(cudaDeviceSetCacheConfig);
CUDA_HINT(cudaDeviceSetSharedMemConfig);
CUDA_HINT(cudaFuncSetCacheConfig);
CUDA_HINT(cudaFuncSetSharedMemConfig);
CUDA_HINT(cudaMemAdvise);
CUDA_HINT(cudaMemAdvise_v2);
CUDA_HINT(cudaMemPrefetchAsync);
CUDA_HINT(cudaMemPrefetchAsync_ptsz);
CUDA_HINT(cudaMemPrefetchAsync_v2);
CUDA_HINT(cudaStreamAttachMemAsync);
CUDA_HINT(cudaStreamSetAttribute);
CUDA_HINT(cudaCtxResetPersistingL2Cache);
CUDA_HINT(cudaMemPoolSetAttribute);
CUDA_HINT(cudaMemPoolTrimTo);
CUDA_HINT(cudaMemPoolDestroy);
CUDA_HINT(cudaGraphUpload);
CUDA_HINT(cudaProfilerStart);
CUDA_HINT(cudaProfilerStop);

}  // namespace treefold::check
