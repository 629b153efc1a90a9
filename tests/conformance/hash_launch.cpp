#include "conformance/hash_launch.hpp"

#include <stdexcept>

#include "treefold/cpu/run.hpp"

namespace treefold::test {

void launch_hash(const Executor& executor, const std::optional<CpuOptions>& cpu, const HashTask& task,
                 const detail::Lines& lines, std::optional<detail::ScanKind> kind) {
  if (cpu && kind) {
    detail::cpu::scan_lines(task, lines, *kind, cpu->threads);
  } else if (cpu) {
    detail::cpu::reduce_lines(task, lines, cpu->threads);
  } else {
#if TREEFOLD_TEST_CUDA
    run_hash_on_cuda(executor, task, lines, kind);
#else
    throw std::logic_error("this build has no hash kernels for " + executor.name());
#endif
  }
}

}  // namespace treefold::test
