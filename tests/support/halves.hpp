// The 16-bit float formats, worked out by arithmetic where the library moves bits.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace treefold::test {

// For exponents from -1022 to 1023.
inline double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

struct HalfFormat {
  int fraction_bits;
  int least_exponent;  // of a normal number

  [[nodiscard]] int infinity_bits() const { return 0x7fff >> fraction_bits << fraction_bits; }

  [[nodiscard]] float decode(std::uint16_t bits) const {
    const int magnitude = bits & 0x7fff;
    if (magnitude > infinity_bits()) return std::numeric_limits<float>::quiet_NaN();
    const int binade = std::max((magnitude >> fraction_bits) - 1, 0);
    const int steps = magnitude - (binade << fraction_bits);
    const double value = magnitude == infinity_bits()
                             ? std::numeric_limits<double>::infinity()
                             : steps * power_of_two(least_exponent + binade - fraction_bits);
    return static_cast<float>(std::copysign(value, 0x7fff - bits));
  }

  // To nearest, ties to even. Any NaN gives the positive quiet one.
  [[nodiscard]] std::uint16_t encode(double value) const {
    if (std::isnan(value)) return static_cast<std::uint16_t>(infinity_bits() | (1 << (fraction_bits - 1)));
    const double magnitude = std::min(std::abs(value), 0x1p200);
    const int exponent =
        std::max(static_cast<int>(std::bit_cast<std::uint64_t>(magnitude) >> 52) - 1023, least_exponent);
    const auto steps = static_cast<int>(std::rint(magnitude * power_of_two(fraction_bits - exponent)));
    const int bits = std::min(((exponent - least_exponent) << fraction_bits) + steps, infinity_bits());
    return static_cast<std::uint16_t>(bits | (std::signbit(value) ? 0x8000 : 0));
  }
};

inline constexpr HalfFormat float16_format = {.fraction_bits = 10, .least_exponent = -14};
inline constexpr HalfFormat bfloat16_format = {.fraction_bits = 7, .least_exponent = -126};

}  // namespace treefold::test
