// cvt between integers, and cvt.pack.
#include "arithmetic/integer_types.hpp"
#include "arithmetic/lanewise.hpp"

namespace treefold::check::arithmetic {
namespace {

template <class T>
T extend(T a) {
  return a;
}

Decoded find_extension(Type type, const Inputs& inputs) {
  if (type == Type::u8) return vectorised<extend<std::uint8_t>>(inputs);
  if (type == Type::s8) return vectorised<extend<std::int8_t>>(inputs);
  return with_integer_type(type, [&]<class T>(T) { return vectorised<extend<T>>(inputs); });
}

struct ConvertOptions {
  Type to;
  Type from;
};

std::uint64_t convert_wrapping(ConvertOptions options, std::uint64_t a) {
  return static_cast<std::uint64_t>(
      value_of(static_cast<std::uint64_t>(value_of(a, options.from)), options.to));
}

std::uint64_t convert_saturating(ConvertOptions options, std::uint64_t a) {
  return saturate(value_of(a, options.from), options.to);
}

struct PackOptions {
  std::uint8_t bits;
  bool has_sign;
};

std::uint64_t pack_two(PackOptions options, std::int32_t high, std::int32_t low) {
  const auto narrow = [&](std::int32_t value) {
    return saturate(value, options.bits, options.has_sign) & low_bits(options.bits);
  };
  return narrow(high) << options.bits | narrow(low);
}

std::uint32_t pack_below(PackOptions options, std::int32_t high, std::int32_t low, std::uint32_t rest) {
  return rest << 2 * options.bits | static_cast<std::uint32_t>(pack_two(options, high, low));
}

}  // namespace

Decoded decode_integer_conversion(Mnemonic& mnemonic, Counts) {
  const Type to = mnemonic.type(0);
  const Type from = mnemonic.type(1);
  if (!is_convertible_integer(to) || !is_convertible_integer(from)) return {};
  if (mnemonic.take("sat")) return lanewise<convert_saturating>({{from}}, ConvertOptions{to, from});

  // Nearly always, this only extends the narrower of the two types.
  const Inputs inputs{{from}, Spread::bitwise};
  if (bits_of(to) <= bits_of(from)) return find_extension(to, inputs);
  if (!is_signed(from) || is_signed(to) || to == Type::u64) return find_extension(from, inputs);
  return lanewise<convert_wrapping>(inputs, ConvertOptions{to, from});
}

Decoded decode_packing_conversion(Mnemonic& mnemonic, Counts) {
  if (!mnemonic.take("sat")) return {};
  const auto types_are = [&](Type first, Type second, Type third) {
    return mnemonic.type(0) == first && mnemonic.type(1) == second && mnemonic.type(2) == third;
  };
  const Type to = mnemonic.type();
  if (is_one_of(to, {Type::u16, Type::s16}) && types_are(to, Type::s32, Type::none)) {
    return lanewise<pack_two>({{Type::s32, Type::s32}}, PackOptions{16, is_signed(to)});
  }
  const Inputs inputs{{Type::s32, Type::s32, Type::b32}};
  if (is_one_of(to, {Type::u8, Type::s8}) && types_are(to, Type::s32, Type::b32)) {
    return lanewise<pack_below>(inputs, PackOptions{8, is_signed(to)});
  }
  // These are not Types, and come as modifiers.
  constexpr std::array<PackOptions, 4> tiny_types{{{2, false}, {2, true}, {4, false}, {4, true}}};
  const int tiny = mnemonic.take_one_of({"u2", "s2", "u4", "s4"});
  if (tiny < 0 || !types_are(Type::s32, Type::b32, Type::none)) return {};
  return lanewise<pack_below>(inputs, tiny_types[tiny]);
}

}  // namespace treefold::check::arithmetic
