// The entry point for y = alpha * x + beta * y.
#include "treefold/axpby.hpp"

#include "checks/factors.hpp"
#include "checks/overlap.hpp"
#include "checks/types.hpp"
#include "checks/views.hpp"

namespace treefold::detail {

void axpby(const Executor& executor, const Factor& alpha, const AnyConstView& x, const Factor& beta,
           const AnyView& y) {
  constexpr std::string_view call = "axpby";
  const Backend& backend = executor.backend();
  const Argument input = argument_of(call, "x", x);
  const Argument output = argument_of(call, "y", y);
  check_factor_type(call, "x", x.dtype, y.dtype);
  check_vector(call, input, backend);
  check_vector(call, output, backend, x.shape[0], "the shape of x");
  check_overlap(call, input, output, InPlace::allowed);
  Axpby update = checked_update(call, backend, alpha, beta, y);
  update.x = input.first;
  update.x_type = x.dtype;
  update.x_step = step_along(x.shape, x.strides, 0);
  if (update.length > 0) backend.axpby(update);
}

}  // namespace treefold::detail
