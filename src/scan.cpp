// The entry point for scans: check, plan, hand over.
#include "treefold/scan.hpp"

#include "backend.hpp"
#include "checks/types.hpp"
#include "treefold/plan/call.hpp"

namespace treefold::detail {

void scan(const Executor& executor, const Job& job, const Lines& lines, ScanKind kind) {
  if (lines.count > 0 && lines.length > 0) executor.backend().scan(job, lines, kind);
}

void scan(const Executor& executor, const AnyConstView& in, const AnyView& out, Op op,
          const ScanOptions& options) {
  constexpr std::string_view call = "scan";
  const Argument input = argument_of(call, "in", in);
  const Argument output = argument_of(call, "out", out);
  check_has_scan(call, op);
  Job job = checked_job(call, op, in.dtype, out.dtype, {options.initial, options.skip_nan});
  job.in = input.first;
  job.out = first_element(out);
  scan(executor, job, scan_lines({call, executor, input, output}, options.axis, options.reverse),
       options.exclusive ? ScanKind::exclusive : ScanKind::inclusive);
}

}  // namespace treefold::detail
