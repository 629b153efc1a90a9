// CUB's flat reductions and scans, behind an interface that needs no nvcc.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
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
std::string cub_version();

}  // namespace treefold::bench
