// Executors: where a call runs. They are cheap to make and to copy, and safe to share between threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "treefold/core/view.hpp"

struct CUstream_st;        // cudaStream_t points to this
struct _cl_command_queue;  // NOLINT(bugprone-reserved-identifier): and cl_command_queue to this

namespace treefold {

namespace detail {
class Backend;
}

// Any back end. The derived types add no state, so they may be copied into this one.
class Executor {
 public:
  explicit Executor(std::shared_ptr<const detail::Backend> backend) : backend_(std::move(backend)) {}

  // As `on_device` takes it: "cpu", "cuda:0" or "opencl:0".
  [[nodiscard]] std::string name() const;
  // The memory that it works on.
  [[nodiscard]] Space space() const;
  // Blocks until the queued calls are done, and throws any fault that the device found.
  void wait() const;

  // For the library's own use.
  [[nodiscard]] const detail::Backend& backend() const { return *backend_; }

 private:
  std::shared_ptr<const detail::Backend> backend_;
};

class CpuExecutor : public Executor {
 public:
  using Executor::Executor;
};

class CudaExecutor : public Executor {
 public:
  using Executor::Executor;
};

class OpenClExecutor : public Executor {
 public:
  using Executor::Executor;
};

enum class InstructionSet : std::uint8_t {
  best,      // the widest that this processor has
  baseline,  // what the library was compiled for: SSE2 on x86-64
  avx2,
  avx512,  // for running sums and the recurrence; the rest uses AVX2
};

struct CpuOptions {
  int threads = 0;  // the most to use; 0 is OpenMP's default, one for each processor
  InstructionSet instruction_set = InstructionSet::best;
};

CpuExecutor on_cpu(const CpuOptions& options = {});

// Lets a framework supply scratch memory. Both functions are ordered on the stream, as cudaMallocAsync and
// cudaFreeAsync are. `allocate` returns memory aligned to 16 bytes, or null if there is none.
struct CudaAllocator {
  std::function<void*(std::size_t bytes, CUstream_st* stream)> allocate = nullptr;
  std::function<void(void* memory, CUstream_st* stream)> release = nullptr;
};

struct CudaOptions {
  std::optional<int> device =
      std::nullopt;  // by default the stream's, or for a default stream the current one
  CudaAllocator allocator = {};
};

// Calls are queued on `stream` and return at once. Throws, saying why, where CUDA is absent.
CudaExecutor on_cuda(CUstream_st* stream = nullptr, const CudaOptions& options = {});

struct OpenClOptions {
  std::optional<int> device = std::nullopt;  // N of "opencl:N"; by default the queue's, or else the first
  // Runs what the device cannot compute with the bits of every other, such as a float sum where subnormals
  // are flushed. That is otherwise refused.
  bool accept_different_bits = false;
  int max_work_group_size = 0;  // 0 is the device's own limit
};

// Calls are queued on `queue`, which is retained, and return at once. Throws, saying why, where OpenCL is
// absent.
OpenClExecutor on_opencl(_cl_command_queue* queue, const OpenClOptions& options = {});
// The same, on the library's own queue for a device.
OpenClExecutor on_opencl(const OpenClOptions& options = {});

// "cpu", "cuda", "cuda:N", "opencl", "opencl:N", or "auto": the first CUDA GPU if there is one, else the CPU.
Executor on_device(std::string_view name, const CpuOptions& cpu_options = {},
                   const OpenClOptions& opencl_options = {});

struct Device {
  std::string name;  // as `on_device` takes it
  bool available = false;
  std::string description;  // what it is, or why it is absent
};

// The CPU, each CUDA GPU, and each OpenCL device with the GPUs first. A back end with no device has one entry
// that says why.
std::vector<Device> devices();

}  // namespace treefold
