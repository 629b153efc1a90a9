// Arithmetic that rounds once, to any format and in any direction, whatever the host's rounding mode offers.
// The operands are doubles, which hold every narrower format exactly. A NaN comes back as Format::nan.
#pragma once

#include "arithmetic/float_format.hpp"
#include "arithmetic/integer_types.hpp"

namespace treefold::check::arithmetic {

// These use the options' type, rounding, ftz, sat, relu and satfinite.
std::uint64_t round_double(FloatOptions options, double value);
std::uint64_t round_integer(FloatOptions options, Int128 value);
std::uint64_t round_product(FloatOptions options, double a, double b);
std::uint64_t round_multiply_add(FloatOptions options, double a, double b, double c);
std::uint64_t round_quotient(FloatOptions options, double a, double b);
std::uint64_t round_square_root(FloatOptions options, double a);

double round_to_integral(Rounding rounding, double value);

}  // namespace treefold::check::arithmetic
