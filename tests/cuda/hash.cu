#include "cuda/hash.hpp"
#include "treefold/cuda/run.cuh"

namespace treefold::test {
namespace {

template <class Task>
void run_task(const Executor& executor, const Task& task, const detail::Lines& lines,
              std::optional<detail::ScanKind> kind, const detail::gpu::Tuning& tuning) {
  if (kind) {
    detail::gpu::scan_lines(executor.backend(), task, lines, *kind, tuning);
  } else {
    detail::gpu::reduce_lines(executor.backend(), task, lines, tuning);
  }
}

}  // namespace

void run_tuned(const Executor& executor, const CompactHashTask& task, const detail::Lines& lines,
               std::optional<detail::ScanKind> kind, const detail::gpu::Tuning& tuning) {
  run_task(executor, task, lines, kind, tuning);
}

void run_hash_on_cuda(const Executor& executor, const HashTask& task, const detail::Lines& lines,
                      std::optional<detail::ScanKind> kind) {
  run_task(executor, task, lines, kind, {});
}

}  // namespace treefold::test
