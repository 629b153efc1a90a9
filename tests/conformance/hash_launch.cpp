#include "conformance/hash_launch.hpp"

#include <stdexcept>

#include "treefold/cpu/run.hpp"
#include "treefold/custom/opencl.hpp"

namespace treefold::test {
namespace {

void run_hash_on_opencl(const Executor& executor, const HashTask& task, const detail::Lines& lines,
                        std::optional<detail::ScanKind> kind) {
  const auto op = opencl_hash();
  const auto type = detail::source_type<std::uint64_t>({});
  const detail::UserSource source = {.op = detail::SourceCode{op.source, op.name},
                                     .value = type,
                                     .start = &task.outside.start.value,
                                     .has_initial = task.outside.has_initial,
                                     .inputs = {type}};
  const detail::Job job = {.family = detail::Family::sum,
                           .op = Op::sum,
                           .in = task.source.data,
                           .in_type = {},
                           .out = task.sink.data,
                           .out_type = {},
                           .offset = task.outside.offset,
                           .totals = task.outside.totals,
                           .source = &source};
  if (kind) return detail::scan(executor, job, lines, *kind);
  detail::reduce(executor, job, lines);
}

}  // namespace

void launch_hash(const Executor& executor, const HashTask& task, const detail::Lines& lines,
                 std::optional<detail::ScanKind> kind) {
  if (executor.space() == Space::opencl) {
    run_hash_on_opencl(executor, task, lines, kind);
  } else if (executor.space() == Space::host && kind) {
    detail::cpu::scan_lines(task, lines, *kind, detail::cpu::thread_limit(executor));
  } else if (executor.space() == Space::host) {
    detail::cpu::reduce_lines(task, lines, detail::cpu::thread_limit(executor));
  } else {
#if TREEFOLD_TEST_CUDA
    run_hash_on_cuda(executor, task, lines, kind);
#else
    throw std::logic_error("this build has no hash kernels for " + executor.name());
#endif
  }
}

}  // namespace treefold::test
