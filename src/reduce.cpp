// The entry point for reductions: check, plan, hand over.
#include "treefold/reduce.hpp"

#include "backend.hpp"
#include "treefold/core/message.hpp"
#include "treefold/plan/call.hpp"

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

// The first pass leaves each line's mean in the accumulator's type, and the second reads it as an input.
void reduce_in_two_passes(const Backend& backend, Job job, const Lines& lines) {
  Job mean = job;
  mean.family = job.skip_nan ? Family::counted : Family::sum;
  mean.op = Op::mean;
  mean.out_type = job.in2_type = working_dtype(job.op, job.in_type, job.out_type);
  mean.average = {Averaging::quotient, lines.length, 0};
  backend.with_temporary(lines.count * size_of(mean.out_type), [&](void* means) {
    job.in2 = mean.out = means;
    backend.reduce(mean, numbered(lines, &Offsets::out));
    backend.reduce(job, numbered(lines, &Offsets::in2));
  });
}

}  // namespace

void reduce(const Executor& executor, Job job, const Lines& lines) {
  if (lines.count == 0) return;
  job.average.length = lines.length;
  if (takes_two_passes(job.op)) return reduce_in_two_passes(executor.backend(), job, lines);
  executor.backend().reduce(job, lines);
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
