// The entry point for reductions: check, plan, hand over.
#include "treefold/reduce.hpp"

#include "backend.hpp"
#include "treefold/core/message.hpp"
#include "treefold/plan/call.hpp"
#include "two_passes.hpp"

namespace treefold::detail {
namespace {

constexpr std::string_view call = "reduce";

// The lines with one of their offsets running through a dense array that has an element for each.
Lines numbered(Lines lines, std::int64_t Offsets::* offset) {
  lines.origin.*offset = 0;
  std::int64_t step = 1;
  for (int axis = lines.across.size() - 1; axis >= 0; step *= lines.across[axis--].extent)
    lines.across[axis].step.*offset = step;
  return lines;
}

// A count that skips nothing is known without reading anything.
Lines emptied(const Lines& lines) {
  Axes nothing;
  nothing.push_back({0, {}});
  return plan_lines(lines.across, nothing, lines.origin, LineOrder::fixed);
}

}  // namespace

void reduce_once(const Backend& backend, Job job, const Lines& lines) {
  job.average.length = lines.length;
  backend.reduce(job, job.op == Op::count && !job.skip_nan ? emptied(lines) : lines);
}

void reduce(const Executor& executor, Job job, const Lines& lines) {
  if (lines.count == 0) return;
  const Backend& backend = executor.backend();
  if (!takes_two_passes(job.op)) return reduce_once(backend, job, lines);
  in_two_passes(backend, job, lines.count, [&](const Job& pass, std::int64_t Offsets::* means) {
    reduce_once(backend, pass, numbered(lines, means));
  });
}

void reduce(const Executor& executor, const AnyConstView& in, const AnyView& out, Op op,
            const ReduceOptions& options) {
  const Argument input = argument_of(call, "in", in);
  const Argument output = argument_of(call, "out", out);
  Job job = checked_job(call, op, in.dtype, out.dtype, {options.initial, options.skip_nan, options.ddof});
  job.in = input.first;
  job.out = first_element(out);
  reduce(
      executor, job,
      reduction_lines({call, executor, input, output}, options.axes, line_order(job), lacking_identity(job)));
}

void reduce_to_host(const Executor& executor, const AnyConstView& in, DType type, void* result, Op op,
                    const ReduceOptions& options) {
  fetch_result(call, executor, in.shape, options.axes, result, size_of(type), [&](void* out) {
    reduce(executor, in, view(out, type, reduced_shape(in.shape, options.axes)), op, options);
  });
}

}  // namespace treefold::detail
