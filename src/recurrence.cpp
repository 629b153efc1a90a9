// The entry point for linear recurrences: a scan of affine maps.
#include "treefold/recurrence.hpp"

#include "backend.hpp"
#include "checks/types.hpp"
#include "treefold/core/message.hpp"
#include "treefold/plan/call.hpp"

namespace treefold::detail {
namespace {

constexpr std::string_view call = "linear_recurrence";

void check_widens(std::string_view argument, DType type, DType out) {
  if (category(out) > Category::integer && widens(type, out)) return;
  fail(ErrorKind::type, call, ": ", argument, " is ", type, ", which cannot give ", out,
       "; the result type must be a float or complex one as wide as both inputs");
}

}  // namespace

void linear_recurrence(const Executor& executor, const ScalarOrArray& a, const AnyConstView& b,
                       const AnyView& out, const RecurrenceOptions& options) {
  const Argument terms = argument_of(call, "b", b);
  const Argument output = argument_of(call, "out", out);
  // One factor for all needs no array, and b stands in for it.
  const AnyConstView& factor_array = a.array() != nullptr ? *a.array() : b;
  const Argument factors = argument_of(call, "a", factor_array);
  check_widens("b", b.dtype, out.dtype);
  check_widens("a", factor_array.dtype, out.dtype);
  Job job = {Family::recurrence, Op::sum,   terms.first,   b.dtype,
             first_element(out), out.dtype, factors.first, factor_array.dtype};
  if (a.scalar() != nullptr) job.factor = checked_number(call, "a", *a.scalar(), out.dtype);

  std::optional<Argument> starts;
  if (const AnyConstView* array = options.initial ? options.initial->array() : nullptr) {
    starts = argument_of(call, "initial", *array);
    if (array->dtype != out.dtype)
      fail(ErrorKind::type, call, ": initial is ", array->dtype, ", but needs the type of out, ", out.dtype);
    job.starts = starts->first;
  } else if (options.initial) {
    job.initial = checked_number(call, "initial", *options.initial->scalar(), out.dtype);
  }
  const Call arrays = {call, executor, terms, output, &factors, starts ? &*starts : nullptr};
  scan(executor, job, scan_lines(arrays, options.axis, options.reverse), ScanKind::inclusive);
}

}  // namespace treefold::detail
