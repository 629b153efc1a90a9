// add, sub, div, rem, abs, neg, min, max, sad, vabsdiff2 and vabsdiff4 on integers.
#include "arithmetic/integer_types.hpp"
#include "arithmetic/lanewise.hpp"

namespace treefold::check::arithmetic {
namespace {

// The low bits of these do not depend on the high ones, so one loop serves every width.
std::uint64_t add(std::uint64_t a, std::uint64_t b) { return a + b; }
std::uint64_t subtract(std::uint64_t a, std::uint64_t b) { return a - b; }
std::uint64_t negate(std::uint64_t a) { return 0 - a; }

std::uint64_t add_saturating(std::int32_t a, std::int32_t b) { return saturate(Int128{a} + b, Type::s32); }
std::uint64_t subtract_saturating(std::int32_t a, std::int32_t b) {
  return saturate(Int128{a} - b, Type::s32);
}

std::uint32_t add_pairs(std::uint32_t a, std::uint32_t b) {
  return ((a + b) & 0xffff) | ((a >> 16) + (b >> 16)) << 16;
}

// PTX leaves division by zero to the machine, which sets every bit.
template <class T>
std::uint64_t quotient(T a, T b) {
  if (b == 0) return ~std::uint64_t{0};
  if (std::is_signed_v<T> && b == static_cast<T>(-1)) return negate(a);
  return a / b;
}

template <class T>
std::uint64_t remainder(T a, T b) {
  if (b == 0) return ~std::uint64_t{0};
  if (std::is_signed_v<T> && b == static_cast<T>(-1)) return 0;
  return a % b;
}

std::uint64_t magnitude(Typed options, std::uint64_t a) {
  return value_of(a, options.type) < 0 ? negate(a) : a;
}

std::uint64_t add_distance(Typed options, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  return c + (value_of(a, options.type) < value_of(b, options.type) ? b - a : a - b);
}

struct DistanceOptions {
  std::uint8_t element_bits;
  bool sums;
};

std::uint32_t distances_of_elements(DistanceOptions options, std::uint32_t a, std::uint32_t b,
                                    std::uint32_t c) {
  const auto mask = static_cast<std::uint32_t>(low_bits(options.element_bits));
  std::uint32_t result = options.sums ? c : 0;
  for (int shift = 0; shift < 32; shift += options.element_bits) {
    const std::uint32_t x = a >> shift & mask;
    const std::uint32_t y = b >> shift & mask;
    result += (x < y ? y - x : x - y) << (options.sums ? 0 : shift);
  }
  return result;
}

template <class T>
T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
T greater(T a, T b) {
  return a < b ? b : a;
}

struct ExtremeOptions {
  std::uint8_t element_bits;
  bool has_sign;
  bool maximum;
  bool relu;
};

std::uint64_t extreme_of_elements(ExtremeOptions options, std::uint32_t a, std::uint32_t b) {
  const int bits = options.element_bits;
  std::uint64_t result = 0;
  for (int shift = 0; shift < 32; shift += bits) {
    const Int128 x = value_of(a >> shift, bits, options.has_sign);
    const Int128 y = value_of(b >> shift, bits, options.has_sign);
    const Int128 chosen = options.maximum ? greater(x, y) : lesser(x, y);
    if (!options.relu || chosen > 0) result |= (static_cast<std::uint64_t>(chosen) & low_bits(bits)) << shift;
  }
  return result;
}

bool is_pair(Type type) { return type == Type::u16x2 || type == Type::s16x2; }

}  // namespace

Decoded decode_integer_sum(Mnemonic& mnemonic, Counts counts) {
  if (Mnemonic(mnemonic).take("cc")) return decode_with_carry(mnemonic, counts);
  const Type type = mnemonic.type();
  const bool adds = mnemonic.opcode() == "add";
  if (adds && is_pair(type)) return lanewise<add_pairs>({{type, type}, Spread::halves});
  if (!is_number(type)) return {};
  if (type == Type::s32 && mnemonic.take("sat")) {
    return adds ? lanewise<add_saturating>({{type, type}}) : lanewise<subtract_saturating>({{type, type}});
  }
  const Inputs inputs{{type, type}, Spread::upward};
  return adds ? vectorised<add>(inputs) : vectorised<subtract>(inputs);
}

Decoded decode_integer_quotient(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type();
  if (!is_number(type)) return {};
  const Inputs inputs{{type, type}};
  return with_integer_type(type, [&]<class T>(T) {
    return mnemonic.opcode() == "div" ? lanewise<quotient<T>>(inputs) : lanewise<remainder<T>>(inputs);
  });
}

Decoded decode_integer_sign(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type();
  if (!is_number(type) || !is_signed(type)) return {};
  if (mnemonic.opcode() == "neg") return vectorised<negate>({{type}, Spread::upward});
  return lanewise<magnitude>({{type}}, Typed{type});
}

Decoded decode_integer_extreme(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type();
  const bool maximum = mnemonic.opcode() == "max";
  const bool relu = is_one_of(type, {Type::s32, Type::s16x2}) && mnemonic.take("relu");
  if (is_pair(type)) {
    return lanewise<extreme_of_elements>({{type, type}, Spread::halves},
                                         ExtremeOptions{16, is_signed(type), maximum, relu});
  }
  const Inputs inputs{{type, type}};
  if (relu) return lanewise<extreme_of_elements>(inputs, ExtremeOptions{32, true, maximum, relu});
  if (!is_number(type)) return {};
  return with_integer_type(type, [&]<class T>(T) {
    return maximum ? vectorised<greater<T>>(inputs) : vectorised<lesser<T>>(inputs);
  });
}

Decoded decode_sad(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type();
  if (!is_number(type)) return {};
  return lanewise<add_distance>({{type, type, type}}, Typed{type});
}

// The only video instructions that the toolkit's SIMD intrinsics use. It emulates the others.
Decoded decode_vabsdiff(Mnemonic& mnemonic, Counts) {
  constexpr Type type = Type::u32;
  if (mnemonic.type(0) != type || mnemonic.type(1) != type || mnemonic.type(2) != type) return {};
  const std::uint8_t element_bits = mnemonic.opcode() == "vabsdiff2" ? 16 : 8;
  return lanewise<distances_of_elements>({{type, type, type}},
                                         DistanceOptions{element_bits, mnemonic.take("add")});
}

}  // namespace treefold::check::arithmetic
