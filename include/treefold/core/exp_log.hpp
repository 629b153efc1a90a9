// The library's own exponential and logarithm, since no two devices' maths libraries agree. Both are within
// 2 ulp. They are part of the result bits, so no constant or step here may change: docs/formulas.md has them.
#pragma once

#include <cstdint>
#include <type_traits>

#include "treefold/core/arithmetic.hpp"

namespace treefold::detail {

template <class T>
struct FloatFacts;

// The high part of log 2 is short enough for its product with any exponent to be exact.
template <>
struct FloatFacts<float> {
  static constexpr int fraction_bits = 23;
  static constexpr int bias = 127;
  static constexpr float log2_high = 0x1.62e4p-1F;
  static constexpr float log2_low = 0x1.7f7d1cp-20F;
  static constexpr float exp_vanishes_below = -104;
  static constexpr int exp_degree = 7;
  static constexpr int log_terms = 4;
};

template <>
struct FloatFacts<double> {
  static constexpr int fraction_bits = 52;
  static constexpr int bias = 1023;
  static constexpr double log2_high = 0x1.62e42feep-1;
  static constexpr double log2_low = 0x1.a39ef35793c76p-33;
  static constexpr double exp_vanishes_below = -746;
  static constexpr int exp_degree = 13;
  static constexpr int log_terms = 10;
};

// For the exponent of a normal number.
template <class T>
TREEFOLD_INLINE T two_to_the(int exponent) {
  return bits_as<T>(static_cast<BitsOf<T>>(exponent + FloatFacts<T>::bias) << FloatFacts<T>::fraction_bits);
}

template <int n>
inline constexpr double factorial = n * factorial<n - 1>;
template <>
inline constexpr double factorial<0> = 1;

template <class T, int n>
inline constexpr auto exp_coefficient = static_cast<T>(1 / factorial<n>);
template <class T, int n>
inline constexpr auto log_coefficient = static_cast<T>(2.0 / (2 * n + 1));
template <class T>
inline constexpr auto log2_of_e = static_cast<T>(1.4426950408889634);
template <class T>
inline constexpr auto root_of_half = static_cast<T>(0.7071067811865476);

// 1/n! + r/(n+1)! + ..., by Horner's rule.
template <int n, class T>
TREEFOLD_INLINE T exp_series(T r) {
  constexpr auto coefficient = exp_coefficient<T, n>;
  if constexpr (n == FloatFacts<T>::exp_degree) {
    return coefficient;
  } else {
    return add(coefficient, multiply(r, exp_series<n + 1>(r)));
  }
}

// 2z/(2n+1) + 2z^2/(2n+3) + ..., likewise.
template <int n, class T>
TREEFOLD_INLINE T log_series(T z) {
  constexpr auto coefficient = log_coefficient<T, n>;
  if constexpr (n == FloatFacts<T>::log_terms) {
    return multiply(z, coefficient);
  } else {
    return multiply(z, add(coefficient, log_series<n + 1>(z)));
  }
}

// e^x for x <= 0. A NaN gives 0.
template <class T>
TREEFOLD_INLINE T exp_of_nonpositive(T x) {
  using Facts = FloatFacts<T>;
  // Adding this leaves the nearest whole number in the low bits.
  constexpr auto rounder = static_cast<T>(std::uint64_t{3} << (Facts::fraction_bits - 1));
  x = x >= Facts::exp_vanishes_below ? x : Facts::exp_vanishes_below;
  const T shifted = add(multiply(x, log2_of_e<T>), rounder);
  const T k = subtract(shifted, rounder);
  const T r = subtract(subtract(x, multiply(k, Facts::log2_high)), multiply(k, Facts::log2_low));
  const T near_one = add(T{1}, add(r, multiply(multiply(r, r), exp_series<2>(r))));
  // In two steps, of which the first is exact, since 2^k may be subnormal.
  const auto exponent = static_cast<int>(bits_as<BitsOf<T>>(shifted) - bits_as<BitsOf<T>>(T{rounder}));
  return multiply(multiply(near_one, two_to_the<T>(exponent + 64)), static_cast<T>(0x1p-64));
}

// log(1 + t) for t from 0 to 2^100.
template <class T>
TREEFOLD_INLINE T log_of_one_plus(T t) {
  using Facts = FloatFacts<T>;
  const T u = add(T{1}, t);
  const auto least = bits_as<BitsOf<T>>(T{root_of_half<T>});
  const auto exponent = static_cast<int>((bits_as<BitsOf<T>>(u) - least) >> Facts::fraction_bits);
  const T scale = two_to_the<T>(-exponent);
  const auto k = static_cast<T>(exponent);
  // 1 + t is 2^k (1 + f). The second term puts back what rounding took from u.
  const T f = add(subtract(multiply(u, scale), T{1}), multiply(subtract(t, subtract(u, T{1})), scale));
  const T s = divide(f, add(T{2}, f));
  const T shortfall = multiply(s, subtract(f, log_series<1>(multiply(s, s))));
  return add(multiply(k, Facts::log2_high), subtract(f, subtract(shortfall, multiply(k, Facts::log2_low))));
}

}  // namespace treefold::detail
