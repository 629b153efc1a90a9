// The scratch memory of a launch. Where it comes from is behind this one function.
#pragma once

#include <cstdint>
#include <functional>

#include "treefold/executor.hpp"

namespace treefold::detail::gpu {

// Global memory through which a launch's blocks pass totals. A slot is 32 bits of a total under a 32-bit
// stamp. It counts as written if it bears this launch's stamp, so a board needs no clearing between launches.
struct Board {
  std::uint64_t* slots;
  std::uint32_t stamp;
};

using QueueKernel = std::function<void(int device, CUstream_st* stream, Board board)>;

// Calls `queue` with the device of `backend`, a CUDA one, made current. The caller launches for itself, since
// a shared library's copy of the CUDA runtime would not know a user's kernels.
void with_board(const Backend& backend, std::int64_t bytes, const QueueKernel& queue);

}  // namespace treefold::detail::gpu
