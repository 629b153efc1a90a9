// Launches one of the library's kernels on its plan.
#pragma once

#include <map>
#include <utility>

#include "treefold/cuda/board.hpp"
#include "treefold/launch.cuh"
#include "treefold/plan/grid.hpp"

namespace treefold::detail::gpu {

// Only code that was compiled for sm_90 or later waits for earlier work by itself. Older PTX runs there too.
TREEFOLD_LOCAL bool may_start_early(const void* kernel, int device) {
  thread_local std::map<std::pair<const void*, int>, bool> known;
  if (const auto found = known.find({kernel, device}); found != known.end()) return found->second;
  cudaFuncAttributes attributes{};
  // If the kernel cannot be loaded, the launch says why.
  const cudaError_t status = cudaFuncGetAttributes(&attributes, kernel);
  tolerate(status);
  return status == cudaSuccess && (known[{kernel, device}] = attributes.ptxVersion >= 90);
}

// `rest` are the kernel's arguments after its plan, its task and its board.
template <class Kernel, class Plan, class Task, class... Rest>
void launch_plan(const Backend& backend, Kernel* kernel, const Plan& plan, const Task& task, Rest... rest) {
  const auto queue = [&](int device, cudaStream_t stream, Board board) {
    const auto* untyped = reinterpret_cast<const void*>(kernel);
    if (plan.grid.shared_bytes > usual_shared_bytes) {
      check(cudaFuncSetAttribute(untyped, cudaFuncAttributeMaxDynamicSharedMemorySize, most_shared_bytes),
            "allow a kernel more shared memory");
    }
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    launch_with(kernel, {plan.grid.blocks, plan.grid.threads, plan.grid.shared_bytes, stream},
                may_start_early(untyped, device) ? &overlap : nullptr, plan, task, board, rest...);
  };
  with_board(backend, plan.grid.board_bytes, std::cref(queue));
}

}  // namespace treefold::detail::gpu
