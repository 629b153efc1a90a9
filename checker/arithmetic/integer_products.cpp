// mul, mad, mul24, mad24, dp2a and dp4a.
#include "arithmetic/integer_types.hpp"
#include "arithmetic/lanewise.hpp"

namespace treefold::check::arithmetic {
namespace {

// `Result` is unsigned and no narrower than int, so it wraps. If it is wider than T, this is the wide
// product.
template <class Result, class T>
Result multiply(T a, T b) {
  return static_cast<Result>(a) * static_cast<Result>(b);
}

template <class Result, class T>
Result multiply_add(T a, T b, Result c) {
  return multiply<Result>(a, b) + c;
}

template <class Result, class T>
Computation wrapping_product(bool adds, const Inputs& inputs) {
  return adds ? vectorised<multiply_add<Result, T>>(inputs) : vectorised<multiply<Result, T>>(inputs);
}

struct ProductOptions {
  Type type;
  bool high;
  bool saturates;
};

std::uint64_t accumulate(ProductOptions options, std::uint64_t product, std::uint64_t addend) {
  if (!options.saturates) return product + addend;
  return saturate(value_of(product, Type::s32) + value_of(addend, Type::s32), Type::s32);
}

std::uint64_t multiply_high(ProductOptions options, std::uint64_t a, std::uint64_t b) {
  return high_product(a, b, options.type);
}

std::uint64_t multiply_high_add(ProductOptions options, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  return accumulate(options, multiply_high(options, a, b), c);
}

std::uint64_t multiply24(ProductOptions options, std::uint64_t a, std::uint64_t b) {
  const bool has_sign = is_signed(options.type);
  const Int128 product = value_of(a, 24, has_sign) * value_of(b, 24, has_sign);
  return static_cast<std::uint64_t>(options.high ? product >> 16 : product);
}

std::uint64_t multiply24_add(ProductOptions options, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  return accumulate(options, multiply24(options, a, b), c);
}

struct DotOptions {
  std::uint8_t a_bits;  // of each element; those of b are bytes
  std::uint8_t first_byte;
  bool a_has_sign;
  bool b_has_sign;
};

std::uint64_t dot_product(DotOptions options, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
  Int128 sum = c;
  for (int index = 0; index < 32 / options.a_bits; ++index) {
    sum += value_of(a >> index * options.a_bits, options.a_bits, options.a_has_sign) *
           value_of(b >> (options.first_byte + index) * 8, 8, options.b_has_sign);
  }
  return static_cast<std::uint64_t>(sum);
}

Inputs factors(Type type, bool adds, Type addend) {
  return {{type, type, adds ? addend : Type::none}, Spread::product};
}

Decoded decode_wide_product(Type type, bool adds) {
  switch (type) {
    case Type::u16:
      return wrapping_product<std::uint32_t, std::uint16_t>(adds, factors(type, adds, Type::u32));
    case Type::s16:
      return wrapping_product<std::uint32_t, std::int16_t>(adds, factors(type, adds, Type::s32));
    case Type::u32:
      return wrapping_product<std::uint64_t, std::uint32_t>(adds, factors(type, adds, Type::u64));
    case Type::s32:
      return wrapping_product<std::uint64_t, std::int32_t>(adds, factors(type, adds, Type::s64));
    default: return {};
  }
}

bool is_word(Type type) { return type == Type::u32 || type == Type::s32; }

}  // namespace

Decoded decode_integer_product(Mnemonic& mnemonic, Counts counts) {
  const Type type = mnemonic.type();
  const bool adds = mnemonic.opcode() == "mad";
  if (!is_number(type)) return {};
  if (adds && Mnemonic(mnemonic).take("cc")) return decode_with_carry(mnemonic, counts);
  if (mnemonic.take("wide")) return decode_wide_product(type, adds);

  const Inputs inputs = factors(type, adds, type);
  if (mnemonic.take("lo")) {
    return type == Type::u64 || type == Type::s64
               ? wrapping_product<std::uint64_t, std::uint64_t>(adds, inputs)
               : wrapping_product<std::uint32_t, std::uint32_t>(adds, inputs);
  }
  if (!mnemonic.take("hi")) return {};
  const ProductOptions options{type, true, adds && type == Type::s32 && mnemonic.take("sat")};
  return adds ? lanewise<multiply_high_add>(inputs, options) : lanewise<multiply_high>(inputs, options);
}

Decoded decode_product24(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type();
  const bool adds = mnemonic.opcode() == "mad24";
  const bool high = mnemonic.take("hi");
  if (!is_word(type) || !(high || mnemonic.take("lo"))) return {};
  const ProductOptions options{type, high, adds && high && type == Type::s32 && mnemonic.take("sat")};
  const Inputs inputs = factors(type, adds, type);
  return adds ? lanewise<multiply24_add>(inputs, options) : lanewise<multiply24>(inputs, options);
}

Decoded decode_dot_product(Mnemonic& mnemonic, Counts) {
  const Type a = mnemonic.type(0);
  const Type b = mnemonic.type(1);
  if (!is_word(a) || !is_word(b)) return {};
  DotOptions options{8, 0, is_signed(a), is_signed(b)};
  if (mnemonic.opcode() == "dp2a") {
    options.a_bits = 16;
    if (mnemonic.take("hi")) {
      options.first_byte = 2;
    } else if (!mnemonic.take("lo")) {
      return {};
    }
  }
  return lanewise<dot_product>({{a, b, is_signed(a) || is_signed(b) ? Type::s32 : Type::u32}}, options);
}

}  // namespace treefold::check::arithmetic
