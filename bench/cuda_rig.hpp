// Times one call on the GPU, beside CUB and a copy, and checks it against the CPU back end.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cub_peers.hpp"
#include "report.hpp"
#include "treefold/treefold.hpp"

namespace treefold::bench {

struct Work {
  bool scan = false;
  Dims shape;
  Dims axes = {0};  // a scan has one, or else all
  Op op = Op::sum;
  DType in = DType::float32;
  std::optional<DType> out = std::nullopt;  // by default the input's, or int64 for argmax
  bool reverse = false;
  Dims memory_order = {};     // the input's axes from the slowest to the fastest, if it is not row-major
  Dims flipped = {};          // its axes that run backwards
  std::int64_t padding = 0;   // elements after each of its rows in memory
  std::int64_t in_shift = 0;  // elements past an aligned address
  std::int64_t out_shift = 0;
  bool skip_nan = false;
  bool two_inputs = false;  // makes a reduction a dot product, and a scan a linear recurrence
};

// Indices, where the CPU and the GPU can each read them.
template <class T>
class Mirrored {
 public:
  Mirrored(const Executor& gpu, const std::vector<T>& items) : host_(items), device_(to_device(gpu, items)) {}

  [[nodiscard]] const T* data() const { return device_.data(); }
  [[nodiscard]] View<const T> on(const Executor& executor) const {
    return executor.space() == Space::host ? view(host_) : device_.view();
  }

 private:
  std::vector<T> host_;
  Buffer<T> device_;
};

class CudaRig {
 public:
  CudaRig();

  [[nodiscard]] Row measure(const std::string& group, const Work& work);
  // After that, a CUB call on the same flat work, timed in the same way. Throws unless its results are close.
  void measure_flat_peer(Row& row, const std::string& name, const Work& work, cudaError_t (*peer)(CubCall));

  // Any call on the pools, which hold random `type`s. It must read far more than L2 holds, and write
  // `results`.
  using PoolCall = std::function<void(const Executor&, const std::uint8_t* in, std::uint8_t* out)>;
  void measure(Row& row, DType type, std::int64_t results, const PoolCall& call);
  // After that, another way to the same results. Throws unless they are close.
  void measure_peer(Row& row, const std::string& name, const PoolCall& call);
  [[nodiscard]] Buffer<std::uint8_t>& peer_scratch() { return cub_temporary_; }

  // Bytes read plus bytes written, per microsecond, by a device-to-device copy of 1 GiB.
  [[nodiscard]] double copy_rate() const { return copy_rate_; }
  [[nodiscard]] const CudaExecutor& gpu() const { return gpu_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  // For work that takes a millisecond or so, and reads no pool.
  [[nodiscard]] double microseconds(const std::function<void()>& call) const;

 private:
  template <auto destroy>
  struct Destroy {
    void operator()(auto* handle) const { static_cast<void>(destroy(handle)); }
  };
  using Pinned = std::unique_ptr<std::byte, Destroy<cudaFreeHost>>;
  // Takes the byte offset of the slice of the pools that the call should use.
  using Call = std::function<void(std::int64_t)>;

  void fill_input(DType type);
  [[nodiscard]] double microseconds(std::int64_t slice_bytes, const Call& call) const;
  [[nodiscard]] bool matches_cpu(std::int64_t first, std::int64_t out_bytes, const PoolCall& call);
  void require_close(const std::string& name, const Row& row, const PoolCall& call);
  [[nodiscard]] CubCall cub_call(const Work& work, std::int64_t slice);
  void fetch(std::int64_t first, std::int64_t out_bytes, const PoolCall& call);

  std::unique_ptr<CUstream_st, Destroy<cudaStreamDestroy>> stream_;
  CudaExecutor gpu_;
  Buffer<std::uint8_t> in_;
  Buffer<std::uint8_t> out_;
  Buffer<std::uint8_t> cub_temporary_;
  Buffer<std::uint8_t> host_in_;
  Buffer<std::uint8_t> expected_;
  Pinned fetched_;
  std::optional<DType> filled_;
  DType result_type_ = {};
  std::int64_t results_ = 0;
  double copy_rate_ = 0;
};

void check(cudaError_t status);
// The groups whose kernels are compiled with the benchmark.
void run_collectives(Report& report, const CudaRig& rig);
void run_series(Report& report, const CudaRig& rig);
void run_ragged(Report& report, CudaRig& rig);
void run_products(Report& report, CudaRig& rig);

}  // namespace treefold::bench
