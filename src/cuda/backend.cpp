// The CUDA back end: a device and a stream.
#include <utility>

#include "cuda/dispatch.hpp"
#include "cuda/faults.hpp"
#include "cuda/probe.hpp"
#include "cuda/scopes.hpp"
#include "cuda/scratch.hpp"

namespace treefold {
namespace detail::gpu {
namespace {

class CudaBackend final : public Backend {
 public:
  CudaBackend(int device, cudaStream_t stream, CudaAllocator allocator)
      : device_(device),
        stream_(stream),
        allocator_(std::move(allocator)),
        scratch_(Scratch::of_device(device)) {}

  [[nodiscard]] std::string name() const override { return join("cuda:", device_); }
  [[nodiscard]] Space space() const override { return Space::cuda; }

  void reduce(const Job& job, const Lines& lines) const override {
    if (job.family == Family::sum && sum_across_memory(*this, job, lines)) return;
    visit_family(job.family, [&]<Family family>(FamilyTag<family>) {
      if constexpr (has_reduction(family)) reduce_builtin<family>(*this, job, lines);
    });
  }

  void scan(const Job& job, const Lines& lines, ScanKind kind) const override {
    visit_family(job.family, [&]<Family family>(FamilyTag<family>) {
      if constexpr (has_scan(family)) scan_builtin<family>(*this, job, lines, kind);
    });
  }

  void reduce_segments(const Job& job, const Segments& segments) const override {
    visit_family(job.family, [&]<Family family>(FamilyTag<family>) {
      if constexpr (has_reduction(family)) reduce_builtin_segments<family>(*this, job, segments);
    });
  }

  void scan_segments(const Job& job, const Segments& segments, ScanKind kind) const override {
    visit_family(job.family, [&]<Family family>(FamilyTag<family>) {
      if constexpr (has_scan(family) && family != Family::recurrence)
        scan_builtin_segments<family>(*this, job, segments, kind);
    });
  }

  void axpby(const Axpby& call) const override { gpu::axpby(*this, call); }
  void find_runs(const RunSearch& search) const override { gpu::find_runs(*this, search); }
  void sort_keys(const KeySort& sort) const override { gpu::sort_keys(*this, sort); }
  [[nodiscard]] Schedule schedule(const Segments& segments, DType working, const Keep& keep) const override {
    return keep_windows(*this, segments, working, keep);
  }
  [[nodiscard]] Presort plan_presort(const KeySort& sort, const Keep& keep) const override {
    return gpu::plan_presort(*this, sort, keep);
  }
  void presort(const Presort& presort, const PresortArrays& arrays) const override {
    gpu::presort(*this, presort, arrays);
  }

  void with_board(std::int64_t bytes, const QueueKernel& queue) const {
    const DeviceScope scope(device_);
    // To a caller built with --default-stream per-thread, null would be another stream than the board's.
    const auto queue_kernel = [&](Board board) {
      queue(device_, stream_ != nullptr ? stream_ : cudaStreamLegacy, board);
    };
    if (bytes == 0) return queue_kernel({});
    scratch_.with_board(bytes, stream_, allocator_, std::cref(queue_kernel));
  }

  void wait() const override {
    const DeviceScope scope(device_);
    check(cudaStreamSynchronize(stream_), "finish the work queued on cuda:", device_);
    throw_recorded_fault(device_, stream_);
  }

  // A kernel that touched such memory would take the whole CUDA context down with it.
  void check_reachable(const Argument& array) const override {
    const void* address = array.first;
    const std::string_view what = array.name;
    const DeviceScope scope(device_);
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, address), "look up the memory of ", what);
    if (attributes.type == cudaMemoryTypeDevice && attributes.device != device_) {
      // The answer on peer access needs a context, which a new thread does not have until this call.
      check(cudaSetDevice(device_), "switch to cuda:", device_);
      check(cudaPointerGetAttributes(&attributes, address), "look up the memory of ", what);
      if (attributes.devicePointer != nullptr) return;
      fail(ErrorKind::device, what, " is on cuda:", attributes.device, ", which ", name(),
           " has no peer access to");
    }
    if (attributes.type != cudaMemoryTypeUnregistered) return;
    int reads_pageable = 0;
    check(cudaDeviceGetAttribute(&reads_pageable, cudaDevAttrPageableMemoryAccess, device_), "query ",
          name());
    if (reads_pageable == 0) {
      fail(ErrorKind::device, what, " is in host memory, which ", name(),
           " cannot reach; copy it with to_device");
    }
  }

  [[nodiscard]] void* allocate(std::size_t bytes) const override {
    const DeviceScope scope(device_);
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), "allocate ", bytes, " bytes on cuda:", device_);
    return memory;
  }
  void release(void* memory) const noexcept override { tolerate(cudaFree(memory)); }

  void with_temporary(std::size_t bytes, const std::function<void(void*)>& queue) const override {
    const DeviceScope scope(device_);
    scratch_.with_memory(bytes, stream_, allocator_, queue);
  }

  void check_may_wait() const override {
    const DeviceScope scope(device_);
    if (!is_capturing(stream_)) return;
    fail(ErrorKind::device,
         "a call that returns a host value, a grouping or a plan waits, so it cannot be captured in a graph; "
         "pass an output view, or make it beforehand");
  }

  void copy_from_host(void* destination, const void* source, std::size_t bytes) const override {
    copy(destination, source, bytes, cudaMemcpyHostToDevice);
  }
  void copy_to_host(void* destination, const void* source, std::size_t bytes) const override {
    copy(destination, source, bytes, cudaMemcpyDeviceToHost);
  }

 private:
  void copy(void* destination, const void* source, std::size_t bytes, cudaMemcpyKind direction) const {
    const DeviceScope scope(device_);
    check(cudaMemcpyAsync(destination, source, bytes, direction, stream_), "copy ", bytes,
          " bytes between the host and cuda:", device_);
    wait();
  }

  int device_;
  cudaStream_t stream_;
  CudaAllocator allocator_;
  Scratch& scratch_;
};

int device_for(cudaStream_t stream, std::optional<int> asked) {
  require_cuda();
  // A default stream belongs to whichever device is current, and asking about one in capture would end it.
  const bool is_default = stream == nullptr || stream == cudaStreamLegacy || stream == cudaStreamPerThread;
  if (is_default || is_capturing(stream)) return asked ? *asked : current_device();
  int device = 0;
  check(cudaStreamGetDevice(stream, &device), "find the stream's device");
  if (asked && *asked != device)
    fail(ErrorKind::device, "on_cuda: device is ", *asked, ", but the stream is on cuda:", device);
  return device;
}

}  // namespace

void with_board(const Backend& backend, std::int64_t bytes, const QueueKernel& queue) {
  dynamic_cast<const CudaBackend&>(backend).with_board(bytes, queue);
}

}  // namespace detail::gpu

CudaExecutor on_cuda(CUstream_st* stream, const CudaOptions& options) {
  if (static_cast<bool>(options.allocator.allocate) != static_cast<bool>(options.allocator.release)) {
    detail::fail(ErrorKind::value, "on_cuda: the allocator needs both allocate and release");
  }
  const int device = detail::gpu::device_for(stream, options.device);
  detail::gpu::require_device(device);
  return CudaExecutor(std::make_shared<detail::gpu::CudaBackend>(device, stream, options.allocator));
}

}  // namespace treefold
