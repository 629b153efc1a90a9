// Compiled against another CCCL than the rest, whose namespaces CMakeLists.txt renames.
#include "newest_cub.hpp"

#ifdef TREEFOLD_BENCH_NEWEST_CCCL
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cuda/execution>
#include <cuda/memory_resource>
#include <cuda/stream>
#include <new>

namespace treefold::bench {

namespace cub = CUB_NS_QUALIFIER;
namespace determinism = cuda::execution::determinism;

// Only the calls that allocate for themselves take a mode. This hands them storage that exists already, so
// that they pay no more for it than the others.
struct ReadyStorage {
  void* memory;
  std::size_t capacity;

  void* allocate_sync(std::size_t bytes, std::size_t /*alignment*/) {
    if (bytes > capacity) throw std::bad_alloc();
    return memory;
  }
  void* allocate(cuda::stream_ref /*stream*/, std::size_t bytes, std::size_t alignment) {
    return allocate_sync(bytes, alignment);
  }
  void deallocate_sync(void* /*memory*/, std::size_t /*bytes*/, std::size_t /*alignment*/) noexcept {}
  void deallocate(cuda::stream_ref /*stream*/, void* /*memory*/, std::size_t /*bytes*/,
                  std::size_t /*alignment*/) noexcept {}
  bool operator==(const ReadyStorage&) const = default;
};

namespace {

template <class Mode>
auto environment(const CubCall& call) {
  const auto storage = cuda::std::execution::prop{cuda::mr::get_memory_resource,
                                                  ReadyStorage{call.temporary, call.temporary_bytes}};
  const auto all =
      cuda::std::execution::env{cuda::stream_ref{call.stream}, storage, cuda::execution::require(Mode{})};
  // CUB would quietly fall back on its own allocator.
  static_assert(std::is_same_v<std::decay_t<decltype(cuda::mr::get_memory_resource(all))>, ReadyStorage>);
  return all;
}

const float* in(const CubCall& call) { return static_cast<const float*>(call.in); }
float* out(const CubCall& call) { return static_cast<float*>(call.out); }

cudaError_t default_sum(CubCall call) {
  return cub::DeviceReduce::Sum(call.temporary, call.temporary_bytes, in(call), out(call), call.count,
                                call.stream);
}

cudaError_t default_scan(CubCall call) {
  return cub::DeviceScan::InclusiveSum(call.temporary, call.temporary_bytes, in(call), out(call), call.count,
                                       call.stream);
}

cudaError_t default_segments(CubCall call, const std::int32_t* offsets, int segments) {
  return cub::DeviceSegmentedReduce::Sum(call.temporary, call.temporary_bytes, in(call), out(call), segments,
                                         offsets, offsets + 1, call.stream);
}

template <class Mode>
cudaError_t sum_in(CubCall call) {
  return cub::DeviceReduce::Sum(in(call), out(call), call.count, environment<Mode>(call));
}

template <class Mode>
cudaError_t scan_in(CubCall call) {
  return cub::DeviceScan::InclusiveSum(in(call), out(call), call.count, environment<Mode>(call));
}

template <class Mode>
cudaError_t segments_in(CubCall call, const std::int32_t* offsets, int segments) {
  return cub::DeviceSegmentedReduce::Sum(in(call), out(call), segments, offsets, offsets + 1,
                                         environment<Mode>(call));
}

}  // namespace

// CUB refuses to compile a float scan or a segmented sum from GPU to GPU. Its default scan is the one with
// no guarantee.
std::vector<CubMode> newest_cub_modes() {
  using RunToRun = determinism::run_to_run_t;
  return {{"newest CUB", default_sum, default_scan, default_segments},
          {"newest CUB, run to run", sum_in<RunToRun>, scan_in<RunToRun>, segments_in<RunToRun>},
          {"newest CUB, GPU to GPU", sum_in<determinism::gpu_to_gpu_t>},
          {"newest CUB, no guarantee", sum_in<determinism::not_guaranteed_t>}};
}

std::string newest_cub_version() {
  return std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) + "." +
         std::to_string(CUB_SUBMINOR_VERSION);
}

}  // namespace treefold::bench
#else
namespace treefold::bench {

std::vector<CubMode> newest_cub_modes() { return {}; }
std::string newest_cub_version() { return {}; }

}  // namespace treefold::bench
#endif
