#include "tolerances.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "arithmetic/float_format.hpp"

namespace treefold::check::test {
namespace {

using arithmetic::Format;

// Each is a power of two's exponent.
struct Bound {
  double relative = -HUGE_VAL;
  double absolute = -HUGE_VAL;
};

Bound bound_of(const Form& form, double input) {
  const Type type = form.inputs[0].type;
  const std::string_view opcode = Mnemonic(form.mnemonic).opcode();
  const bool is_tanh = opcode == "tanh";
  if (arithmetic::is_f16(type)) return is_tanh ? Bound{.absolute = -10.987} : Bound{-9.9};
  if (arithmetic::is_bf16(type)) return is_tanh ? Bound{.absolute = -8} : Bound{-7};
  // PTX gives no figure for f64. These are one unit in the last place of the upper word, or of the whole.
  if (type == Type::f64) return {Mnemonic(form.mnemonic).take("ftz") ? -20.0 : -52.0};
  if (is_tanh) return {-11};
  if (opcode == "sin" || opcode == "cos") {
    const double turns = std::abs(input) / (2 * std::numbers::pi);
    return {.absolute = turns <= 1 ? -20.5 : turns <= 50 ? -14.7 : 1};
  }
  if (opcode == "lg2" && input > 0.5 && input < 2) return {.absolute = -22};
  if (opcode == "rcp" || opcode == "sqrt") return {-23};
  return {opcode == "rsqrt" ? -22.9 : -22};
}

bool are_close_elements(const Form& form, Format format, std::uint64_t input, std::uint64_t ours,
                        std::uint64_t theirs) {
  if (ours == theirs) return true;
  const double argument = to_double(format, input);
  const bool is_special = argument == 0 || !std::isfinite(argument);
  if (is_special || format.is_nan(ours) || format.is_nan(theirs)) return false;

  // An error may cross the limits at which results overflow or are flushed.
  const std::uint64_t larger =
      std::min(std::max(format.magnitude(ours), format.magnitude(theirs)), format.infinity() - 1);
  const auto value = [&](std::uint64_t bits) {
    const double limit = to_double(format, format.infinity() - 1);
    const double least = to_double(format, std::uint64_t{1} << format.fraction_bits);
    const double number = std::clamp(to_double(format, bits), -limit, limit);
    return number == 0 && !format.is_zero_or_subnormal(larger) ? std::copysign(least, number) : number;
  };
  const Bound bound = bound_of(form, argument);
  const double size = to_double(format, larger);
  const double last_place = size - to_double(format, larger - 1);
  return std::abs(value(ours) - value(theirs)) <=
         size * std::exp2(bound.relative) + std::exp2(bound.absolute) + last_place;
}

}  // namespace

bool are_close(const Form& form, std::uint64_t input, std::uint64_t ours, std::uint64_t theirs) {
  const Type type = form.inputs[0].type;
  const Format format = arithmetic::format_of(type);
  const std::uint64_t mask = low_bits(format.bits);
  for (int shift = 0; shift < bits_of(type); shift += format.bits) {
    if (!are_close_elements(form, format, input >> shift & mask, ours >> shift & mask,
                            theirs >> shift & mask))
      return false;
  }
  return true;
}

}  // namespace treefold::check::test
