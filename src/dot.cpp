// The entry point for dot products: a sum whose source multiplies.
#include "treefold/dot.hpp"

#include "backend.hpp"
#include "checks/types.hpp"
#include "treefold/plan/call.hpp"

namespace treefold::detail {
namespace {
constexpr std::string_view call = "dot";
}

void dot(const Executor& executor, const AnyConstView& x, const AnyConstView& y, const AnyView& out,
         const DotOptions& options) {
  const Argument first = argument_of(call, "x", x);
  const Argument second = argument_of(call, "y", y);
  const Argument output = argument_of(call, "out", out);
  check_factor_type(call, "x", x.dtype, out.dtype);
  check_factor_type(call, "y", y.dtype, out.dtype);
  // The planners follow the first input, so it should be the one that is not broadcast. A product commutes.
  const bool swapped = element_count(y.shape) > element_count(x.shape);
  const Argument& in = swapped ? second : first;
  const Argument& in2 = swapped ? first : second;
  const Job job = {Family::dot,        Op::sum,   in.first,  (swapped ? y : x).dtype,
                   first_element(out), out.dtype, in2.first, (swapped ? x : y).dtype};
  reduce(executor, job,
         reduction_lines({call, executor, in, output, &in2}, options.axes, line_order(job), {}));
}

void dot_to_host(const Executor& executor, const AnyConstView& x, const AnyConstView& y, DType type,
                 void* result) {
  fetch_result(call, executor, {}, {}, result, size_of(type),
               [&](void* out) { dot(executor, x, y, view(out, type, {}), DotOptions{}); });
}

}  // namespace treefold::detail
