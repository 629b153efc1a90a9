#include "arithmetic/rounding.hpp"

#include <cmath>
#include <utility>

namespace treefold::check::arithmetic {
namespace {

// significand * 2^exponent, which is not zero. Where the true value has more bits, the lowest one is set in
// their place. It lies far below the last bit that any format keeps, so it rounds as they would.
struct Unrounded {
  bool negative;
  int exponent;
  Uint128 significand;
};

int width_of(Uint128 value) {
  const auto high = static_cast<std::uint64_t>(value >> 64);
  return high != 0 ? 128 - std::countl_zero(high) : 64 - std::countl_zero(static_cast<std::uint64_t>(value));
}

Uint128 shift_right_sticky(Uint128 value, int count) {
  if (count >= 128) return value != 0;
  const Uint128 kept = value >> count;
  return kept | Uint128{kept << count != value};
}

Unrounded widened(Unrounded value, int width) {
  const int shift = width - width_of(value.significand);
  return {value.negative, value.exponent - shift, value.significand << shift};
}

bool is_ordinary(double value) { return std::isfinite(value) && value != 0; }

Unrounded split(double value) {
  const std::uint64_t magnitude = std::bit_cast<std::uint64_t>(value) & low_bits(63);
  const std::uint64_t exponent = std::max<std::uint64_t>(magnitude >> 52, 1);
  return {std::signbit(value), static_cast<int>(exponent) - 1075, magnitude - ((exponent - 1) << 52)};
}

Unrounded multiply(double a, double b) {
  const Unrounded x = split(a);
  const Unrounded y = split(b);
  return {x.negative != y.negative, x.exponent + y.exponent, x.significand * y.significand};
}

bool truncates(Rounding rounding, bool negative) {
  return rounding == Rounding::toward_zero || rounding == (negative ? Rounding::up : Rounding::down);
}

// The magnitude as a multiple of 2^unit.
std::uint64_t round_to_unit(Rounding rounding, Unrounded value, int unit) {
  const int shift = unit - value.exponent - 2;
  const auto quarters = static_cast<std::uint64_t>(shift < 0 ? value.significand << -shift
                                                             : shift_right_sticky(value.significand, shift));
  if (rounding == Rounding::nearest_even) return (quarters + 1 + (quarters >> 2 & 1)) >> 2;
  if (rounding == Rounding::nearest_away) return (quarters + 2) >> 2;
  return (truncates(rounding, value.negative) ? quarters : quarters + 3) >> 2;
}

std::uint64_t finish_signed(FloatOptions options, bool negative, std::uint64_t magnitude) {
  const Format format = format_of(options.type);
  if (options.satfinite) magnitude = std::min(magnitude, format.infinity() - 1);
  return finish_result(options, negative ? format.sign() | magnitude : magnitude);
}

std::uint64_t round_unrounded(FloatOptions options, Unrounded value) {
  const Format format = format_of(options.type);
  const int least_normal = 1 - format.bias();
  const int leading = value.exponent + width_of(value.significand) - 1;
  if (options.ftz && leading < least_normal) {
    // It is flushed unless it reaches the least normal number when rounded to a normal number's precision.
    const std::uint64_t digits = round_to_unit(options.rounding, value, leading - format.fraction_bits);
    const int carry = static_cast<int>(digits >> (format.fraction_bits + 1));
    if (leading + carry < least_normal) return finish_signed(options, value.negative, 0);
  }
  const int scale = std::max(leading, least_normal);
  std::uint64_t magnitude = format.infinity();
  if (scale <= format.bias() + 1) {
    // The leading one, and any carry out of it, go into the exponent's field.
    magnitude = (static_cast<std::uint64_t>(scale - least_normal) << format.fraction_bits) +
                round_to_unit(options.rounding, value, scale - format.fraction_bits);
  }
  if (magnitude >= format.infinity())
    magnitude = format.infinity() - truncates(options.rounding, value.negative);
  return finish_signed(options, value.negative, magnitude);
}

std::uint64_t cancelled(FloatOptions options) {
  return round_double(options, options.rounding == Rounding::down ? -0.0 : 0.0);
}

}  // namespace

std::uint64_t round_double(FloatOptions options, double value) {
  if (is_ordinary(value)) return round_unrounded(options, split(value));
  const Format format = format_of(options.type);
  if (std::isnan(value)) return finish_result(options, format.nan());
  return finish_signed(options, std::signbit(value), value == 0 ? 0 : format.infinity());
}

std::uint64_t round_integer(FloatOptions options, Int128 value) {
  if (value == 0) return 0;
  return round_unrounded(options, {value < 0, 0, static_cast<Uint128>(value < 0 ? -value : value)});
}

std::uint64_t round_product(FloatOptions options, double a, double b) {
  if (!is_ordinary(a) || !is_ordinary(b)) return round_double(options, a * b);
  return round_unrounded(options, multiply(a, b));
}

std::uint64_t round_multiply_add(FloatOptions options, double a, double b, double c) {
  if (!is_ordinary(a) || !is_ordinary(b)) {
    const double product = a * b;
    if (product == 0 && c == 0 && std::signbit(product) != std::signbit(c)) return cancelled(options);
    return round_double(options, product + c);
  }
  if (c == 0) return round_product(options, a, b);
  if (!std::isfinite(c)) return round_double(options, c);

  // A product has at most 106 bits, so none is lost unless the terms are too far apart to cancel.
  Unrounded larger = widened(multiply(a, b), 126);
  Unrounded smaller = widened(split(c), 126);
  if (std::pair(larger.exponent, larger.significand) < std::pair(smaller.exponent, smaller.significand)) {
    std::swap(larger, smaller);
  }
  const Uint128 aligned = shift_right_sticky(smaller.significand, larger.exponent - smaller.exponent);
  larger.significand += larger.negative == smaller.negative ? aligned : 0 - aligned;
  return larger.significand == 0 ? cancelled(options) : round_unrounded(options, larger);
}

std::uint64_t round_quotient(FloatOptions options, double a, double b) {
  if (!is_ordinary(a) || !is_ordinary(b)) return round_double(options, a / b);
  const Unrounded dividend = widened(split(a), 126);
  const Unrounded divisor = split(b);
  const Uint128 quotient = dividend.significand / divisor.significand;
  const bool inexact = quotient * divisor.significand != dividend.significand;
  return round_unrounded(options, {dividend.negative != divisor.negative,
                                   dividend.exponent - divisor.exponent, quotient | Uint128{inexact}});
}

std::uint64_t round_square_root(FloatOptions options, double a) {
  if (!is_ordinary(a) || a < 0) return round_double(options, std::sqrt(a));
  Unrounded square = widened(split(a), 120);
  if (square.exponent % 2 != 0) square = widened(square, 121);
  // One step of Newton's method from the host's 53 bits gives the integer root, or one more.
  Uint128 root = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(square.significand)));
  root = (root + square.significand / root) / 2;
  if (root * root > square.significand) --root;
  const bool inexact = root * root != square.significand;
  return round_unrounded(options, {false, square.exponent / 2, root | Uint128{inexact}});
}

double round_to_integral(Rounding rounding, double value) {
  switch (rounding) {
    case Rounding::toward_zero: return std::trunc(value);
    case Rounding::down: return std::floor(value);
    case Rounding::up: return std::ceil(value);
    default: return std::nearbyint(value);
  }
}

}  // namespace treefold::check::arithmetic
