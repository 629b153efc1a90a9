// The layouts of PTX's floats, and what its modifiers do to operands and results.
#pragma once

#include <limits>

#include "arithmetic/decoders.hpp"

namespace treefold::check::arithmetic {

struct Format {
  int bits;
  int fraction_bits;
  bool has_infinity = true;

  [[nodiscard]] constexpr std::uint64_t sign() const { return std::uint64_t{1} << (bits - 1); }
  [[nodiscard]] constexpr std::uint64_t magnitude(std::uint64_t value) const { return value & (sign() - 1); }
  [[nodiscard]] constexpr int bias() const { return (1 << (bits - fraction_bits - 2)) - 1; }
  [[nodiscard]] constexpr std::uint64_t one() const { return std::uint64_t(bias()) << fraction_bits; }
  [[nodiscard]] constexpr std::uint64_t quiet_bit() const { return std::uint64_t{1} << (fraction_bits - 1); }
  // The NaN that the machine makes. That of f64 has its sign set and no payload.
  [[nodiscard]] constexpr std::uint64_t nan() const { return bits == 64 ? 0xfff8000000000000 : sign() - 1; }
  // What follows the largest number: NaN in a format without infinities.
  [[nodiscard]] constexpr std::uint64_t infinity() const {
    return has_infinity ? magnitude(~low_bits(fraction_bits)) : nan();
  }
  [[nodiscard]] constexpr bool is_nan(std::uint64_t value) const {
    return magnitude(value) >= infinity() + has_infinity;
  }
  [[nodiscard]] constexpr bool is_zero_or_subnormal(std::uint64_t value) const {
    return magnitude(value) >> fraction_bits == 0;
  }
  [[nodiscard]] constexpr std::uint64_t flushed(std::uint64_t value) const {
    return is_zero_or_subnormal(value) ? value & sign() : value;
  }
};

// Of each element, if the type is a pair. That of tf32 is the upper 19 bits of its register.
constexpr Format format_of(Type type) {
  switch (type) {
    case Type::e4m3x2: return {8, 3, false};
    case Type::e5m2x2: return {8, 2};
    case Type::f16:
    case Type::f16x2: return {16, 10};
    case Type::bf16:
    case Type::bf16x2: return {16, 7};
    case Type::tf32: return {19, 10};
    case Type::f32: return {32, 23};
    default: return {64, 52};
  }
}

inline bool is_f16(Type type) { return type == Type::f16 || type == Type::f16x2; }
inline bool is_bf16(Type type) { return type == Type::bf16 || type == Type::bf16x2; }
inline bool is_half(Type type) { return is_f16(type) || is_bf16(type); }
inline bool is_half_pair(Type type) { return type == Type::f16x2 || type == Type::bf16x2; }
inline bool has_arithmetic(Type type) { return is_half(type) || type == Type::f32 || type == Type::f64; }
// Whether its arithmetic has the modifiers ftz and sat.
inline bool can_flush(Type type) { return is_f16(type) || type == Type::f32; }

// The first four are in the order of "rn", "rz", "rm" and "rp".
enum class Rounding : std::uint8_t { nearest_even, toward_zero, down, up, nearest_away };

std::optional<Rounding> take_rounding(Mnemonic& mnemonic);
std::optional<Rounding> take_integer_rounding(Mnemonic& mnemonic);

struct FloatOptions {
  Type type = Type::none;
  Type source = Type::none;  // of a conversion, or of the narrow operands in mixed precision
  Rounding rounding = Rounding::nearest_even;
  bool ftz : 1 = false;
  bool sat : 1 = false;
  bool relu : 1 = false;
  bool satfinite : 1 = false;
  bool pair : 1 = false;
  bool keeps_nan : 1 = false;  // the rest are for min and max
  bool xorsign : 1 = false;
  bool abs : 1 = false;
};

// Exact, but for a NaN's payload. Bits past the format's are ignored.
inline double to_double(Format format, std::uint64_t bits) {
  if (format.bits == 64) return std::bit_cast<double>(bits);
  if (format.is_nan(bits)) return std::numeric_limits<double>::quiet_NaN();
  const double sign = (bits & format.sign()) != 0 ? -1 : 1;
  const std::uint64_t magnitude = format.magnitude(bits);
  if (magnitude == format.infinity()) return sign * std::numeric_limits<double>::infinity();

  // A subnormal has the scale of the least normal, and no leading one.
  const std::uint64_t exponent = std::max<std::uint64_t>(magnitude >> format.fraction_bits, 1);
  const std::uint64_t significand = magnitude - ((exponent - 1) << format.fraction_bits);
  const auto unit = std::bit_cast<double>((exponent + 1023 - format.bias() - format.fraction_bits) << 52);
  return sign * static_cast<double>(significand) * unit;
}

inline double read_operand(FloatOptions options, std::uint64_t bits) {
  const Format format = format_of(options.type);
  return to_double(format, options.ftz ? format.flushed(bits) : bits);
}

// Applies ftz, sat and relu.
std::uint64_t finish_result(FloatOptions options, std::uint64_t bits);

// A function of single elements, applied to each half of its operands if they are pairs.
template <auto function, class... Operands>
std::uint64_t on_elements(FloatOptions options, Operands... operands) {
  const int bits = format_of(options.type).bits;
  const std::uint64_t mask = low_bits(bits);
  const std::uint64_t low = function(options, (operands & mask)...);
  return options.pair ? low | function(options, (operands >> bits & mask)...) << bits : low;
}

template <auto function>
inline constexpr auto unary = on_elements<function, std::uint64_t>;
template <auto function>
inline constexpr auto binary = on_elements<function, std::uint64_t, std::uint64_t>;
template <auto function>
inline constexpr auto ternary = on_elements<function, std::uint64_t, std::uint64_t, std::uint64_t>;

inline Spread spread_of(Type type) { return is_half_pair(type) ? Spread::halves : Spread::all; }

}  // namespace treefold::check::arithmetic
