// mov, selp, slct and prmt.
#include "arithmetic/float_format.hpp"
#include "arithmetic/integer_types.hpp"
#include "arithmetic/lanewise.hpp"

namespace treefold::check::arithmetic {
namespace {

std::uint64_t copy(std::uint64_t a) { return a; }

template <class Part>
std::uint64_t pack_two(Part a, Part b) {
  return a | std::uint64_t{b} << 8 * sizeof(Part);
}

template <class Part>
std::uint64_t pack_four(Part a, Part b, Part c, Part d) {
  return pack_two(a, b) | pack_two(c, d) << 16 * sizeof(Part);
}

template <class Part, std::size_t count>
Outputs<count> unpack(std::uint64_t whole) {
  Outputs<count> parts;
  for (std::size_t index = 0; index < count; ++index) {
    parts[index] = static_cast<Part>(whole >> index * 8 * sizeof(Part));
  }
  return parts;
}

template <class Part, std::size_t count>
Computation move_parts(Type whole, Type part, bool packs) {
  if (!packs) return vectorised<unpack<Part, count>>({{whole}, Spread::bitwise});
  if constexpr (count == 2) {
    return vectorised<pack_two<Part>>({{part, part}, Spread::bitwise});
  } else {
    return lanewise<pack_four<Part>>({{part, part, part, part}, Spread::bitwise});
  }
}

// By a mask, since baseline x86-64 has no vector comparison of 64 bits.
std::uint64_t select(std::uint64_t a, std::uint64_t b, std::uint64_t predicate) {
  return b ^ ((a ^ b) & (0 - (predicate & 1)));
}

std::uint64_t select_by_integer(std::uint64_t a, std::uint64_t b, std::int32_t c) { return c >= 0 ? a : b; }

std::uint64_t select_by_float(FloatOptions options, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  return read_operand(options, c) >= 0 ? a : b;
}

std::uint32_t permute_bytes(std::uint32_t a, std::uint32_t b, std::uint32_t selectors) {
  const std::uint64_t bytes = pack_two(a, b);
  std::uint32_t result = 0;
  for (int shift = 0; shift < 32; shift += 8, selectors >>= 4) {
    std::uint32_t byte = bytes >> (selectors & 7) * 8 & 0xff;
    if ((selectors & 8) != 0) byte = byte >= 0x80 ? 0xff : 0;
    result |= byte << shift;
  }
  return result;
}

// The selectors that each mode of prmt stands for, by the two lowest bits of its third input.
constexpr std::array<std::array<std::uint16_t, 4>, 6> selectors_of_modes{{
    {0x3210, 0x4321, 0x5432, 0x6543},  // f4e
    {0x5670, 0x6701, 0x7012, 0x0123},  // b4e
    {0x0000, 0x1111, 0x2222, 0x3333},  // rc8
    {0x3210, 0x3211, 0x3222, 0x3333},  // ecl
    {0x0000, 0x1110, 0x2210, 0x3210},  // ecr
    {0x1010, 0x3232, 0x1010, 0x3232},  // rc16
}};

struct PermuteOptions {
  int mode;
};

std::uint32_t permute_by_mode(PermuteOptions options, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
  return permute_bytes(a, b, selectors_of_modes[options.mode][c % 4]);
}

bool is_selectable(Type type) {
  return is_untyped(type) || is_number(type) || type == Type::f32 || type == Type::f64;
}

}  // namespace

Decoded decode_mov(Mnemonic& mnemonic, Counts counts) {
  const Type type = mnemonic.type();
  const int parts = std::max(counts.outputs, counts.inputs);
  const bool packs = counts.inputs > 1;
  if (parts == 1 && (is_selectable(type) || type == Type::pred)) {
    return vectorised<copy>({{type}, Spread::bitwise});
  }
  if (parts == 2 && type == Type::b16) return move_parts<std::uint8_t, 2>(type, Type::b8, packs);
  if (parts == 2 && type == Type::b32) return move_parts<std::uint16_t, 2>(type, Type::b16, packs);
  if (parts == 2 && type == Type::b64) return move_parts<std::uint32_t, 2>(type, Type::b32, packs);
  if (parts == 4 && type == Type::b32) return move_parts<std::uint8_t, 4>(type, Type::b8, packs);
  if (parts == 4 && type == Type::b64) return move_parts<std::uint16_t, 4>(type, Type::b16, packs);
  return {};
}

Decoded decode_selp(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type();
  if (!is_selectable(type)) return {};
  return vectorised<select>({{type, type, Type::pred}, Spread::bitwise, steered_by<2>});
}

Decoded decode_slct(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type(0);
  const Type selector = mnemonic.type(1);
  if (!is_selectable(type)) return {};
  const Inputs inputs{{type, type, selector}, Spread::bitwise, steered_by<2>};
  if (selector == Type::s32) return lanewise<select_by_integer>(inputs);
  if (selector != Type::f32) return {};
  return lanewise<select_by_float>(inputs, FloatOptions{.type = selector, .ftz = mnemonic.take("ftz")});
}

Decoded decode_prmt(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type();
  if (type != Type::b32) return {};
  const Inputs inputs{{type, type, type}, Spread::bitwise, steered_by<2>};
  const int mode = mnemonic.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  return mode < 0 ? lanewise<permute_bytes>(inputs) : lanewise<permute_by_mode>(inputs, PermuteOptions{mode});
}

}  // namespace treefold::check::arithmetic
