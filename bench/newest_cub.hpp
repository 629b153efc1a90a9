// The newest CUB's flat float32 sums and scans, in each mode that it offers for them.
#pragma once

#include <string>
#include <vector>

#include "cub_peers.hpp"

namespace treefold::bench {

struct CubMode {
  std::string name;
  // Each is null if the mode does not offer it. They ignore the call's operator and types.
  cudaError_t (*sum)(CubCall call) = nullptr;
  cudaError_t (*scan)(CubCall call) = nullptr;
  cudaError_t (*segments)(CubCall call, const std::int32_t* offsets, int segments) = nullptr;
};

// Both are empty unless the build was given TREEFOLD_NEWEST_CCCL.
std::vector<CubMode> newest_cub_modes();
std::string newest_cub_version();

}  // namespace treefold::bench
