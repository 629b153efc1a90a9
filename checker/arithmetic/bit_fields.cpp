// popc, clz, bfind, fns, brev, bfe, bfi, szext and bmsk.
#include "arithmetic/integer_types.hpp"
#include "arithmetic/lanewise.hpp"

namespace treefold::check::arithmetic {
namespace {

constexpr std::uint32_t not_found = 0xffffffff;

template <class T>
int count_ones(T a) {
  return std::popcount(a);
}

template <class T>
int count_leading_zeros(T a) {
  return std::countl_zero(a);
}

struct FindOptions {
  Type type;
  bool from_top;
};

std::uint32_t find_highest_bit(FindOptions options, std::uint64_t a) {
  const Int128 value = value_of(a, options.type);
  const auto differing = static_cast<std::uint64_t>(value < 0 ? ~value : value);
  if (differing == 0) return not_found;
  const int position = 63 - std::countl_zero(differing);
  return options.from_top ? bits_of(options.type) - 1 - position : position;
}

std::uint32_t find_nth_bit(std::uint32_t mask, std::uint32_t base, std::int32_t offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1) != 0 ? base : not_found;
  if (offset == std::numeric_limits<std::int32_t>::min()) return 0;  // as the machine gives
  const int step = offset > 0 ? 1 : -1;
  for (std::uint32_t position = base; position < 32; position += step) {
    if ((mask >> position & 1) == 0) continue;
    offset -= step;
    if (offset == 0) return position;
  }
  return not_found;
}

std::uint64_t reverse_bits(Typed options, std::uint64_t a) {
  std::uint64_t reversed = 0;
  for (int left = bits_of(options.type); left > 0; --left, a >>= 1) reversed = reversed << 1 | (a & 1);
  return reversed;
}

// PTX allows a field's position and length up to 255. Past that, the machine wraps them only for 32 bits.
int limit_field(Typed options, std::uint32_t count) {
  return static_cast<int>(std::min(bits_of(options.type) == 32 ? count % 256 : count, 64U));
}

std::uint64_t extract_field(Typed options, std::uint64_t a, std::uint32_t position, std::uint32_t length) {
  const int kept = limit_field(options, length);
  if (kept == 0) return 0;
  const auto shifted =
      static_cast<std::uint64_t>(value_of(a, options.type) >> limit_field(options, position));
  return static_cast<std::uint64_t>(value_of(shifted, kept, is_signed(options.type)));
}

std::uint64_t insert_field(Typed options, std::uint64_t field, std::uint64_t base, std::uint32_t position,
                           std::uint32_t length) {
  const int shift = limit_field(options, position);
  if (shift == 64) return base;
  const std::uint64_t mask = low_bits(limit_field(options, length)) << shift;
  return (base & ~mask) | (field << shift & mask);
}

struct MaskOptions {
  bool clamps;
  bool has_sign;
};

int limit_count(MaskOptions options, std::uint32_t count) {
  return static_cast<int>(options.clamps ? std::min(count, 32U) : count % 32);
}

std::uint64_t extend_field(MaskOptions options, std::uint32_t a, std::uint32_t length) {
  const int kept = limit_count(options, length);
  return kept == 0 ? 0 : static_cast<std::uint64_t>(value_of(a, kept, options.has_sign));
}

std::uint64_t make_mask(MaskOptions options, std::uint32_t position, std::uint32_t length) {
  return low_bits(limit_count(options, length)) << limit_count(options, position);
}

bool is_long_untyped(Type type) { return type == Type::b32 || type == Type::b64; }
bool is_long_number(Type type) { return is_number(type) && bits_of(type) >= 32; }

}  // namespace

Decoded decode_bit_count(Mnemonic& mnemonic, Counts) {
  const Inputs inputs{{mnemonic.type()}};
  const bool ones = mnemonic.opcode() == "popc";
  const auto find = [&]<class T>(T) {
    return ones ? lanewise<count_ones<T>>(inputs) : lanewise<count_leading_zeros<T>>(inputs);
  };
  if (!is_long_untyped(mnemonic.type())) return {};
  return mnemonic.type() == Type::b32 ? find(std::uint32_t{}) : find(std::uint64_t{});
}

Decoded decode_bfind(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type();
  if (!is_long_number(type)) return {};
  return lanewise<find_highest_bit>({{type}}, FindOptions{type, mnemonic.take("shiftamt")});
}

Decoded decode_fns(Mnemonic& mnemonic, Counts) {
  if (mnemonic.type() != Type::b32) return {};
  return lanewise<find_nth_bit>({{Type::b32, Type::u32, Type::s32}});
}

Decoded decode_bit_field(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type();
  if (mnemonic.opcode() == "bfe") {
    if (!is_long_number(type)) return {};
    return lanewise<extract_field>({{type, Type::u32, Type::u32}, Spread::bitwise, steered_by<1, 2>},
                                   Typed{type});
  }
  if (!is_long_untyped(type)) return {};
  if (mnemonic.opcode() == "brev") return lanewise<reverse_bits>({{type}, Spread::bitwise}, Typed{type});
  return lanewise<insert_field>({{type, type, Type::u32, Type::u32}, Spread::bitwise, steered_by<2, 3>},
                                Typed{type});
}

Decoded decode_bit_mask(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type();
  const MaskOptions options{mnemonic.take("clamp"), is_signed(type)};
  if (!options.clamps && !mnemonic.take("wrap")) return {};
  if (mnemonic.opcode() == "bmsk") {
    if (type != Type::b32) return {};
    return lanewise<make_mask>({{Type::u32, Type::u32}}, options);
  }
  if (type != Type::u32 && type != Type::s32) return {};
  return lanewise<extend_field>({{type, Type::u32}, Spread::bitwise, steered_by<1>}, options);
}

}  // namespace treefold::check::arithmetic
