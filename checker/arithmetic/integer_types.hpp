// PTX's integer types as the host's.
#pragma once

#include <limits>
#include <type_traits>

#include "arithmetic/decoders.hpp"

namespace treefold::check::arithmetic {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

// The options of an instruction that reads its operands by `value_of`.
struct Typed {
  Type type;
};

// Those of 16 bits and more, on which there is arithmetic.
inline bool is_number(Type type) {
  return is_one_of(type, {Type::u16, Type::u32, Type::u64, Type::s16, Type::s32, Type::s64});
}
inline bool is_untyped(Type type) { return is_one_of(type, {Type::b16, Type::b32, Type::b64}); }
inline bool is_convertible_integer(Type type) {
  return is_number(type) || type == Type::u8 || type == Type::s8;
}

// The integer in the lowest `count` bits, which is 1 to 64.
inline Int128 value_of(std::uint64_t bits, int count, bool has_sign) {
  const int spare = 64 - count;
  if (has_sign) return static_cast<std::int64_t>(bits << spare) >> spare;
  return bits & low_bits(count);
}
inline Int128 value_of(std::uint64_t bits, Type type) {
  return value_of(bits, bits_of(type), is_signed(type));
}

// The nearest integer that fits, extended to 64 bits.
inline std::uint64_t saturate(Int128 value, int count, bool has_sign) {
  const Int128 highest = low_bits(count - has_sign);
  return static_cast<std::uint64_t>(std::clamp<Int128>(value, has_sign ? -highest - 1 : 0, highest));
}
inline std::uint64_t saturate(Int128 value, Type type) {
  return saturate(value, bits_of(type), is_signed(type));
}

// The upper half of the product, which is twice as wide as the type.
inline std::uint64_t high_product(std::uint64_t a, std::uint64_t b, Type type) {
  const Uint128 product = static_cast<Uint128>(value_of(a, type)) * static_cast<Uint128>(value_of(b, type));
  return static_cast<std::uint64_t>(product >> bits_of(type));
}

// Calls `visit` with a zero of the host's type. Untyped bits count as unsigned.
template <class Visit>
Decoded with_integer_type(Type type, const Visit& visit) {
  switch (type) {
    case Type::b16:
    case Type::u16: return visit(std::uint16_t{});
    case Type::b32:
    case Type::u32: return visit(std::uint32_t{});
    case Type::b64:
    case Type::u64: return visit(std::uint64_t{});
    case Type::s16: return visit(std::int16_t{});
    case Type::s32: return visit(std::int32_t{});
    case Type::s64: return visit(std::int64_t{});
    default: return {};
  }
}

}  // namespace treefold::check::arithmetic
