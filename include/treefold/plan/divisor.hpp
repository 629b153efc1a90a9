// Division by a number fixed at launch, as a multiplication. A GPU has no integer divider.
// Granlund and Montgomery, "Division by invariant integers using multiplication", 1994.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "treefold/core/config.hpp"

namespace treefold::detail {

// Int is int32_t or int64_t. The divisor is positive and no dividend is negative.
template <class Int>
class Divisor {
 public:
  Divisor() = default;
  Divisor(Int value) : value_(value), shift_(std::bit_width(static_cast<Unsigned>(value - 1))) {
    const auto excess = static_cast<Wide>((Unsigned{1} << shift_) - value);
    magic_ = excess == 0 ? 0 : static_cast<Unsigned>((excess << bits) / static_cast<Unsigned>(value) + 1);
  }

  [[nodiscard]] TREEFOLD_INLINE Int value() const { return value_; }

  TREEFOLD_INLINE friend Int operator/(Int dividend, const Divisor& divisor) {
    const auto number = static_cast<Unsigned>(dividend);
    const auto high = static_cast<Unsigned>(static_cast<Wide>(number) * divisor.magic_ >> bits);
    return static_cast<Int>((high + number) >> divisor.shift_);
  }

  // Takes the lowest digit, in this base, off `number`.
  TREEFOLD_INLINE Int take_digit(Int& number) const {
    const Int whole = number;
    number = whole / *this;
    return whole - number * value_;
  }

 private:
  using Unsigned = std::make_unsigned_t<Int>;
  using Wide = std::conditional_t<sizeof(Int) == 4, std::uint64_t, __uint128_t>;
  static constexpr int bits = 8 * sizeof(Int);

  Int value_;
  Unsigned magic_;
  int shift_;
};

template <class Int>
TREEFOLD_INLINE constexpr Int divide_up(Int dividend, std::type_identity_t<Int> divisor) {
  // A broadcast line can be so long that the sum would overflow.
  if constexpr (sizeof(Int) == 8) return dividend / divisor + (dividend % divisor > 0 ? 1 : 0);
  return (dividend + divisor - 1) / divisor;
}

template <class Int>
TREEFOLD_INLINE constexpr Int round_up(Int number, std::type_identity_t<Int> multiple) {
  return divide_up(number, multiple) * multiple;
}

}  // namespace treefold::detail
