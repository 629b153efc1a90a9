// Launches a tile kernel. The scratch memory and the status checks are behind this one function.
#pragma once

#include <cstdint>

#include "treefold/executor.hpp"
#include "treefold/plan/grid.hpp"
#include "treefold/plan/task.hpp"

namespace treefold::detail::gpu {

// Global memory through which a launch's blocks pass totals. A slot is 32 bits of a total under a 32-bit
// stamp. It counts as written if it bears this launch's stamp, so a board needs no clearing between launches.
struct Board {
  std::uint64_t* slots;
  std::uint32_t stamp;
};

struct KernelArguments {
  const void* plan;
  const void* task;
  ScanKind kind;
};

// Queues `kernel(*plan, *task, board)`, with `kind` after those if it takes it. `backend` must be a CUDA one.
void launch(const Backend& backend, const void* kernel, const Grid& grid, KernelArguments arguments);

}  // namespace treefold::detail::gpu
