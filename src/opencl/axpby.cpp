// Queues y = alpha * x + beta * y.
#include <cstring>

#include "builtin.hpp"
#include "opencl/dispatch.hpp"

namespace treefold::detail::opencl {
namespace {

// A host number is converted here, so that a device with no float64 can take one.
template <class T>
TfNumberBytes bytes_as(const Number& number) {
  TfNumberBytes bytes = {};
  const T value = number.in_array != nullptr ? T{} : number.as<T>();
  std::memcpy(&bytes, &value, sizeof(value));
  return bytes;
}

TfFactor described(const Quotient& factor, DType working) {
  const StandardFloatMode mode;
  return visit_dtype(working, [&]<class T>(Tag<T>) {
    return TfFactor{bytes_as<T>(factor.numerator),
                    bytes_as<RealOf<T>>(factor.denominator),
                    factor.numerator.in_array != nullptr,
                    factor.denominator.in_array != nullptr,
                    factor.divides,
                    factor.negated};
  });
}

Array array_of(const Number& number) { return {number.in_array, number.dtype}; }

// A write-only buffer will do if the host can see that beta is 0.
bool may_read_y(const Quotient& beta) {
  return beta.numerator.in_array != nullptr || beta.divides || beta.numerator.as<bool>();
}

}  // namespace

void axpby(const Setting& setting, const Axpby& call) {
  check_contract(setting.queue->facts(), setting.different_bits, call);
  const DType working = working_dtype(Op::sum, call.x_type, call.y_type);
  Recipe recipe;
  recipe.work_in(working);
  recipe.include("axpby.cl");
  setting.for_each(
      call.length, setting.queue->program(recipe), "tf_axpby", call.length,
      Array{call.x, call.x_type, call.x_step},
      Array{call.y, call.y_type, call.y_step, may_read_y(call.beta) ? Access::both : Access::write, "y"},
      described(call.alpha, working), array_of(call.alpha.numerator), array_of(call.alpha.denominator),
      described(call.beta, working), array_of(call.beta.numerator), array_of(call.beta.denominator));
}

}  // namespace treefold::detail::opencl
