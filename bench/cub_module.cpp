// Both CUBs on host arrays, for promises.py to load, so that every library faces the very same trials.
#include <algorithm>
#include <memory>
#include <string_view>

#include "newest_cub.hpp"

namespace treefold::bench {
namespace {

constexpr std::size_t temporary_bytes = 16 << 20;

struct Failure {
  cudaError_t status;
};

void check(cudaError_t status) {
  if (status != cudaSuccess) throw Failure{status};
}

using Memory = std::unique_ptr<void, decltype(&cudaFree)>;

Memory on_gpu(std::size_t bytes, const void* contents = nullptr) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  Memory owned(memory, cudaFree);
  if (contents != nullptr) check(cudaMemcpy(memory, contents, bytes, cudaMemcpyHostToDevice));
  return owned;
}

// Returns false if the mode has no such call.
bool run(const CubMode& mode, bool scan, const float* in, int rows, int length, float* out) {
  const auto flat = scan ? mode.scan : mode.sum;
  if (rows == 1 ? flat == nullptr : scan || mode.segments == nullptr) return false;
  const int count = rows * length;
  const std::size_t out_bytes = sizeof(float) * (scan ? count : rows);
  const Memory values = on_gpu(sizeof(float) * count, in);
  const Memory results = on_gpu(out_bytes);
  const Memory temporary = on_gpu(temporary_bytes);
  const CubCall call = {scan,          Op::sum, DType::float32,  DType::float32,  values.get(),
                        results.get(), count,   temporary.get(), temporary_bytes, nullptr};
  std::vector<std::int32_t> starts(rows + 1);
  for (int row = 0; row <= rows; ++row) starts[row] = row * length;
  const Memory offsets = on_gpu(sizeof(std::int32_t) * starts.size(), starts.data());
  check(rows == 1 ? flat(call) : mode.segments(call, static_cast<const std::int32_t*>(offsets.get()), rows));
  check(cudaMemcpy(out, results.get(), out_bytes, cudaMemcpyDeviceToHost));
  return true;
}

}  // namespace

// Empty if the build lacks it.
extern "C" const char* treefold_cub_version(bool newest) {
  static const std::string versions[] = {cub_version(), newest_cub_version()};
  return versions[newest ? 1 : 0].c_str();
}

// Sums each row, or scans one. Returns a cudaError_t, or -1 if CUB does not offer that.
extern "C" int treefold_cub_run(const char* name, bool scan, const float* in, int rows, int length,
                                float* out) try {
  std::vector<CubMode> modes = newest_cub_modes();
  modes.push_back({"CUB", run_cub, run_cub, run_cub_segments});
  const auto mode = std::ranges::find(modes, std::string_view(name), &CubMode::name);
  if (mode == modes.end()) return cudaErrorInvalidValue;
  return run(*mode, scan, in, rows, length, out) ? 0 : -1;
} catch (const Failure& failure) {
  return failure.status;
}

}  // namespace treefold::bench
