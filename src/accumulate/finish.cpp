#include "accumulate/finish.hpp"

#include "accumulate/chunk.hpp"
#include "treefold/plan/call.hpp"
#include "treefold/reduce.hpp"

namespace treefold::detail {
namespace {

// Row-major, and of `type`, which may be the working one in place of the result's.
Bytes results_of(std::string_view call, const Progress& progress, DType type) {
  const Form& form = progress.form(call);
  Bytes results(element_count({form.lines(), size_of(type)}));
  if (progress.summary.empty()) {
    // Only a single call knows every rule for an array with no elements.
    reduce(on_cpu(), view(static_cast<const void*>(nullptr), form.in, form.shape(progress.rows)),
           view(static_cast<void*>(results.data()), type, form.result_shape()), progress.op,
           {form.axes, progress.options.initial, progress.options.skip_nan, progress.ddof});
    return results;
  }
  Job job = progress.job(call);
  job.out = results.data();
  job.out_type = type;
  job.average.length = form.stretch(call, 0, progress.rows).length;
  finish_totals(job, *fold_summary(job, progress.summary));
  return results;
}

// Throws unless a single call could write to `out`.
void check_result_shape(std::string_view call, const Form& form, const Executor& executor,
                        const AnyView& out) {
  const Dims shape = form.shape(0);
  const Argument nothing = {"in", Space::unspecified, nullptr, 0, 1, "", shape, row_major_strides(shape)};
  const Argument output = argument_of(call, "out", out);
  static_cast<void>(reduction_lines({call, executor, nothing, output}, form.axes, LineOrder::fixed, {}));
  if (out.dtype != form.out)
    fail(ErrorKind::type, call, ": out is ", out.dtype, ", but the accumulator gives ", form.out);
}

}  // namespace

void write_result(std::string_view call, const Progress& progress, const Executor& executor,
                  const AnyView& out) {
  const Form& form = progress.form(call);
  progress.check_from_start(call, "a result");
  if (const auto& first = progress.first_pass; first && first->rows != progress.rows)
    fail(ErrorKind::value, call, ": the second pass has had ", progress.rows, " rows, but the first had ",
         first->rows);
  const Executor writer = out.space == Space::host && executor.space() != Space::host ? on_cpu() : executor;
  check_result_shape(call, form, writer, out);
  with_uploaded(writer, results_of(call, progress, form.out),
                [&](const void* results) { copy_array(writer, view(results, form.out, out.shape), out); });
  writer.wait();
}

DType first_pass_dtype(DType in, DType out) {
  return category(in) == Category::complex ? working_dtype(Op::var, in, out) : out;
}

Progress second_pass_of(std::string_view call, const Progress& mean, Op op,
                        const SecondPassOptions& options) {
  if (mean.op != Op::mean) fail(ErrorKind::value, call, ": the first pass must be a mean, not a ", mean.op);
  Progress second = start_progress(call, op, {.offset = options.offset, .skip_nan = mean.options.skip_nan});
  if (!takes_two_passes(op))
    fail(ErrorKind::value, call, ": op is ", op, ", but only var and std have a second pass");
  const Form& form = mean.form(call);
  mean.check_from_start(call, "a second pass");
  if (category(form.out) == Category::complex && category(form.in) != Category::complex) {
    fail(ErrorKind::type, call, ": the mean of ", form.in, " was taken as ", form.out, ", but the ", op,
         " of real numbers needs a real mean");
  }
  second.ddof = options.ddof;
  second.options.axes = form.axes;
  second.admit(call, form.in, form.shape(0), real_part(form.out));
  const DType working = working_dtype(Op::mean, form.in, form.out);
  second.first_pass = {mean.rows, std::make_shared<const Bytes>(results_of(call, mean, working))};
  return second;
}

}  // namespace treefold::detail
