#include "checks/factors.hpp"

#include "checks/overlap.hpp"
#include "checks/types.hpp"
#include "checks/views.hpp"
#include "treefold/core/message.hpp"

namespace treefold::detail {
namespace {

struct FactorCheck {
  std::string_view call;
  const Backend& backend;
  const AnyView& y;

  [[nodiscard]] Number number(std::string_view name, const ScalarOrArray& given, DType type) const {
    if (given.scalar() != nullptr) return Number::of(checked_number(call, name, *given.scalar(), type));
    const Argument array = argument_of(call, name, *given.array());
    check_argument(call, array, backend);
    if (element_count(array.shape) != 1)
      fail(ErrorKind::shape, call, ": ", name, " has shape ", array.shape, ", but must be one number");
    if (category(given.array()->dtype) > category(type))
      fail(ErrorKind::type, call, ": ", name, " is ", given.array()->dtype, ", which ", type, " cannot hold");
    check_overlap(call, array, argument_of(call, "y", y), InPlace::refused);
    return {given.array()->dtype, array.first};
  }

  [[nodiscard]] Quotient quotient(std::string_view name, std::string_view denominator_name,
                                  const Factor& factor) const {
    Quotient checked = {number(name, factor.numerator(), y.dtype), {}, false, factor.negated()};
    if (const auto& denominator = factor.denominator()) {
      if (category(y.dtype) <= Category::integer)
        fail(ErrorKind::type, call, ": ", name, " is a ratio, which ", y.dtype, " cannot hold");
      const DType given =
          denominator->scalar() != nullptr ? denominator->scalar()->dtype() : denominator->array()->dtype;
      if (category(given) == Category::complex)
        fail(ErrorKind::type, call, ": ", denominator_name, " is ", given,
             ", but must be real; view its real part");
      checked.denominator = number(denominator_name, *denominator, real_part(y.dtype));
      checked.divides = true;
    }
    return checked;
  }
};

bool is_known_to_be(const Quotient& factor, double real) {
  if (factor.numerator.in_array != nullptr || factor.divides) return false;
  const auto value = factor.as<Complex<double>>();
  return value.real == real && value.imag == 0;
}

}  // namespace

Axpby checked_update(std::string_view call, const Backend& backend, const Factor& alpha, const Factor& beta,
                     const AnyView& y) {
  const FactorCheck check = {call, backend, y};
  return {check.quotient("alpha", "alpha's denominator", alpha),
          check.quotient("beta", "beta's denominator", beta),
          nullptr,
          {},
          0,
          first_element(y),
          y.dtype,
          step_along(y.shape, y.strides, 0),
          y.shape[0]};
}

bool only_copies(const Axpby& update) {
  const StandardFloatMode mode;
  return is_known_to_be(update.alpha, 1) && is_known_to_be(update.beta, 0);
}

}  // namespace treefold::detail
