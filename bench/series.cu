// A billion terms of the Leibniz series, beside CUB's transform-reduce.
#include <thrust/iterator/counting_iterator.h>

#include <cmath>
#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>

#include "cuda_rig.hpp"

namespace treefold::bench {
namespace {

struct LeibnizTerm {
  __host__ __device__ double operator()(std::int64_t i) const {
    return (i % 2 == 0 ? 4.0 : -4.0) / static_cast<double>(2 * i + 1);
  }
};

}  // namespace

void run_series(Report& report, const CudaRig& rig) {
  constexpr std::int64_t terms = 1'000'000'000;
  Buffer<double> sums(rig.gpu(), {2});
  Buffer<std::uint8_t> temporary(rig.gpu(), {1 << 20});
  Row row = {.group = "cuda/series", .call = "transform_reduce", .dtype = "float64", .shape = {terms}};
  row.times.emplace_back("treefold", rig.microseconds([&] {
    transform_reduce(rig.gpu(), terms, view(sums.data(), {}), LeibnizTerm{}, sum);
  }));
  row.times.emplace_back("CUB", rig.microseconds([&] {
    std::size_t bytes = temporary.size_bytes();
    check(cub::DeviceReduce::TransformReduce(temporary.data(), bytes,
                                             thrust::counting_iterator<std::int64_t>(0), sums.data() + 1,
                                             terms, cuda::std::plus<>{}, LeibnizTerm{}, 0.0, rig.stream()));
  }));
  const std::vector<double> found = sums.to_vector();
  row.correct = found[0] == transform_reduce(on_cpu(), terms, LeibnizTerm{}, sum) &&
                std::abs(found[0] - found[1]) < 1e-10;
  report.add(row);
}

}  // namespace treefold::bench
