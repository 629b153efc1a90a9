// The OpenCL back end: a command queue.
#include <utility>

#include "opencl/dispatch.hpp"
#include "opencl/faults.hpp"
#include "treefold/opencl.hpp"

namespace treefold {
namespace detail::opencl {
namespace {

class OpenClBackend final : public Backend {
 public:
  explicit OpenClBackend(Setting setting) : setting_(std::move(setting)), queue_(*setting_.queue) {}

  [[nodiscard]] const Setting& setting() const { return setting_; }
  [[nodiscard]] std::string name() const override { return queue_.facts().name; }
  [[nodiscard]] Space space() const override { return Space::opencl; }

  void reduce(const Job& job, const Lines& lines) const override {
    run_lines(setting_, job, lines, std::nullopt);
  }
  void scan(const Job& job, const Lines& lines, ScanKind kind) const override {
    run_lines(setting_, job, lines, kind);
  }
  void reduce_segments(const Job& job, const Segments& segments) const override {
    run_segments(setting_, job, segments, std::nullopt);
  }
  void scan_segments(const Job& job, const Segments& segments, ScanKind kind) const override {
    run_segments(setting_, job, segments, kind);
  }
  void axpby(const Axpby& call) const override { opencl::axpby(setting_, call); }
  void find_runs(const RunSearch& search) const override { opencl::find_runs(setting_, *this, search); }
  void sort_keys(const KeySort& sort) const override { opencl::sort_keys(setting_, *this, sort); }

  // Each work-item finds its own piece, so there is nothing to keep.
  [[nodiscard]] Schedule schedule(const Segments& segments, DType /*working*/,
                                  const Keep& /*keep*/) const override {
    const auto held = queue_.lock();
    check_offsets(setting_, segments);
    return {};
  }

  void wait() const override { queue_.finish(); }

  // Unlike a pointer, a buffer knows its size.
  void check_reachable(const Argument& array) const override {
    const Location at = queue_.reach(array.first, array.name);
    const auto element_bytes = static_cast<std::int64_t>(array.element_bytes);
    std::int64_t first = at.byte_offset;
    std::int64_t end = first + element_bytes;
    for (int axis = 0; axis < array.shape.size(); ++axis)
      (array.strides[axis] < 0 ? first : end) +=
          (array.shape[axis] - 1) * array.strides[axis] * element_bytes;
    if (first >= 0 && end <= at.buffer_bytes) return;
    fail(ErrorKind::shape, array.name, " with shape ", array.shape, " and strides ", array.strides,
         " reaches from byte ", first, " up to byte ", end, " of its OpenCL buffer, which has ",
         at.buffer_bytes);
  }

  [[nodiscard]] void* allocate(std::size_t bytes) const override { return queue_.allocate(bytes).release(); }
  void release(void* memory) const noexcept override { ReleaseBuffer{}(memory); }

  void with_temporary(std::size_t bytes, const std::function<void(void*)>& queue) const override {
    queue_.with_scratch(bytes, queue);
  }

  void copy_from_host(void* destination, const void* source, std::size_t bytes) const override {
    queue_.write(destination, source, bytes);
    wait();
  }
  void copy_to_host(void* destination, const void* source, std::size_t bytes) const override {
    queue_.read(destination, source, bytes);
    wait();
  }

 private:
  Setting setting_;
  Queue& queue_;
};

OpenClExecutor executor_on(std::shared_ptr<Queue> queue, const OpenClOptions& options) {
  if (options.max_work_group_size < 0) {
    fail(ErrorKind::value, "on_opencl: max_work_group_size is ", options.max_work_group_size,
         ", but must be 0 (the device's own) or more");
  }
  const Tuning tuning = tuning_for(queue->facts(), options.max_work_group_size);
  return executor_with({std::move(queue), tuning,
                        options.accept_different_bits ? DifferentBits::accepted : DifferentBits::refused});
}

}  // namespace

OpenClExecutor executor_with(Setting setting) {
  return OpenClExecutor(std::make_shared<OpenClBackend>(std::move(setting)));
}

const Setting& setting_of(const Executor& executor) {
  const auto* backend = dynamic_cast<const OpenClBackend*>(&executor.backend());
  if (backend == nullptr)
    fail(ErrorKind::device, "the executor is ", executor.name(), ", and so has no OpenCL queue");
  return backend->setting();
}

}  // namespace detail::opencl

using namespace detail::opencl;

OpenClExecutor on_opencl(cl_command_queue queue, const OpenClOptions& options) {
  if (queue == nullptr) detail::fail(ErrorKind::value, "on_opencl: the queue is null");
  const auto executor = executor_on(Queue::of(queue), options);
  if (options.device && executor.name() != detail::join("opencl:", *options.device))
    detail::fail(ErrorKind::device, "on_opencl: device is ", *options.device, ", but the queue is on ",
                 executor.name());
  return executor;
}

OpenClExecutor on_opencl(const OpenClOptions& options) {
  return executor_on(Queue::on_device(options.device.value_or(0)), options);
}

cl_command_queue opencl_queue(const Executor& executor) { return setting_of(executor).queue->handle(); }

void* detail::opencl_pointer(cl_mem buffer) { return address_of(buffer); }

OpenClMemory opencl_memory(const void* pointer) {
  const Location at = locate(pointer, "opencl_memory: the pointer");
  return {at.buffer, at.byte_offset};
}

}  // namespace treefold
