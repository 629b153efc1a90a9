// CUB's reductions and scans, behind an interface that needs no nvcc.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include "treefold/core/op.hpp"

namespace treefold::bench {

struct CubCall {
  bool scan;
  Op op;
  DType in_type;
  DType out_type;
  const void* in;
  void* out;
  int count;
  void* temporary;  // allocated beforehand, outside the timing
  std::size_t temporary_bytes;
  cudaStream_t stream;
};

// Returns cudaErrorNotSupported for an operator and types that the benchmark does not compare.
cudaError_t run_cub(CubCall call);
// Float sums, into `out`. They ignore the call's operator and types.
cudaError_t run_cub_segments(CubCall call, const std::int32_t* offsets, int segments);
// A reduction also writes `run_keys`, and their number after the last that there is room for.
cudaError_t run_cub_by_key(CubCall call, const std::int32_t* keys, std::int32_t* run_keys, int room);

std::string cub_version();

}  // namespace treefold::bench
