// The arithmetic of y = alpha * x + beta * y. docs/formulas.md says what it computes.
#pragma once

#include <cstdint>
#include <type_traits>

#include "treefold/core/number.hpp"

namespace treefold::detail {

// A Factor, checked.
struct Quotient {
  Number numerator;
  Number denominator;  // real
  bool divides;
  bool negated;

  template <class T>
  [[nodiscard]] TREEFOLD_INLINE T as() const {
    const T whole = numerator.as<T>();
    if constexpr (is_complex<T>) {
      return {part(whole.real), part(whole.imag)};
    } else if constexpr (std::is_integral_v<T>) {
      return negated ? 0 - whole : whole;
    } else {
      return part(whole);
    }
  }

 private:
  template <class Real>
  [[nodiscard]] TREEFOLD_INLINE Real part(Real value) const {
    if (divides) value = divide(value, denominator.as<Real>());
    return negated ? negate(value) : value;
  }
};

// A checked call. The vectors have at least one element.
struct Axpby {
  Quotient alpha;
  Quotient beta;
  const void* x;
  DType x_type;
  std::int64_t x_step;
  void* y;
  DType y_type;
  std::int64_t y_step;
  std::int64_t length;
};

// T is the accumulator's type for y.
template <class T>
class Blend {
 public:
  TREEFOLD_INLINE explicit Blend(const Axpby& call) : alpha_(call.alpha.as<T>()), beta_(call.beta.as<T>()) {}

  [[nodiscard]] TREEFOLD_INLINE bool reads_y() const { return convert<bool>(beta_); }
  TREEFOLD_INLINE T operator()(T x) const { return canonical(times(alpha_, x)); }
  TREEFOLD_INLINE T operator()(T x, T y) const { return canonical(add(times(alpha_, x), times(beta_, y))); }

 private:
  // Times 1 + 0i, an infinite part would make a NaN of the other.
  TREEFOLD_INLINE static T times(T factor, T value) {
    if constexpr (is_complex<T>) {
      if (factor.real == 1 && !convert<bool>(factor.imag)) return value;
    }
    return multiply(factor, value);
  }

  T alpha_;
  T beta_;
};

}  // namespace treefold::detail
