#include <cuda_fp16.h>

#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cuda/functional>

#include "cub_peers.hpp"

namespace treefold::bench {
namespace {

template <class In, class Out = In>
cudaError_t reduce_sum(CubCall& call) {
  return cub::DeviceReduce::Sum(call.temporary, call.temporary_bytes, static_cast<const In*>(call.in),
                                static_cast<Out*>(call.out), call.count, call.stream);
}

template <class T>
cudaError_t sum(CubCall& call) {
  if (!call.scan) return reduce_sum<T>(call);
  return cub::DeviceScan::InclusiveSum(call.temporary, call.temporary_bytes, static_cast<const T*>(call.in),
                                       static_cast<T*>(call.out), call.count, call.stream);
}

cudaError_t compare_floats(CubCall& call) {
  const auto* in = static_cast<const float*>(call.in);
  auto* out = static_cast<float*>(call.out);
  if (call.op == Op::argmax) {
    return cub::DeviceReduce::ArgMax(call.temporary, call.temporary_bytes, in, out + 2,
                                     static_cast<std::int64_t*>(call.out), call.count, call.stream);
  }
  if (!call.scan)
    return cub::DeviceReduce::Max(call.temporary, call.temporary_bytes, in, out, call.count, call.stream);
  return cub::DeviceScan::InclusiveScan(call.temporary, call.temporary_bytes, in, out, cuda::maximum<>{},
                                        call.count, call.stream);
}

}  // namespace

cudaError_t run_cub(CubCall call) {
  if ((call.op == Op::max || call.op == Op::argmax) && call.in_type == DType::float32)
    return compare_floats(call);
  if (call.op != Op::sum) return cudaErrorNotSupported;
  if (call.in_type == DType::int32 && call.out_type == DType::int64 && !call.scan) {
    return reduce_sum<std::int32_t, std::int64_t>(call);
  }
  if (call.in_type != call.out_type) return cudaErrorNotSupported;
  switch (call.in_type) {
    case DType::float16: return sum<__half>(call);
    case DType::float32: return sum<float>(call);
    case DType::float64: return sum<double>(call);
    case DType::int32: return sum<std::int32_t>(call);
    case DType::int64: return sum<std::int64_t>(call);
    default: return cudaErrorNotSupported;
  }
}

cudaError_t run_cub_segments(CubCall call, const std::int32_t* offsets, int segments) {
  return cub::DeviceSegmentedReduce::Sum(call.temporary, call.temporary_bytes,
                                         static_cast<const float*>(call.in), static_cast<float*>(call.out),
                                         segments, offsets, offsets + 1, call.stream);
}

cudaError_t run_cub_by_key(CubCall call, const std::int32_t* keys, std::int32_t* run_keys, int room) {
  const auto* in = static_cast<const float*>(call.in);
  auto* out = static_cast<float*>(call.out);
  if (call.scan)
    return cub::DeviceScan::InclusiveSumByKey(call.temporary, call.temporary_bytes, keys, in, out, call.count,
                                              cuda::std::equal_to<>{}, call.stream);
  return cub::DeviceReduce::ReduceByKey(call.temporary, call.temporary_bytes, keys, run_keys, in, out,
                                        run_keys + room, cuda::std::plus<>{}, call.count, call.stream);
}

std::string cub_version() {
  return std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) + "." +
         std::to_string(CUB_SUBMINOR_VERSION);
}

}  // namespace treefold::bench
