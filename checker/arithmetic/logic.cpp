// and, or, xor, not, cnot, lop3, shl, shr and shf.
#include "arithmetic/integer_types.hpp"
#include "arithmetic/lanewise.hpp"

namespace treefold::check::arithmetic {
namespace {

std::uint64_t both(std::uint64_t a, std::uint64_t b) { return a & b; }
std::uint64_t either(std::uint64_t a, std::uint64_t b) { return a | b; }
std::uint64_t differing(std::uint64_t a, std::uint64_t b) { return a ^ b; }
std::uint64_t complement(std::uint64_t a) { return ~a; }
bool is_zero(Typed options, std::uint64_t a) { return value_of(a, options.type) == 0; }

std::uint32_t look_up(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t table) {
  std::uint32_t result = 0;
  for (int entry = 0; entry < 8; ++entry) {
    const std::uint32_t matches =
        ((entry & 4) != 0 ? a : ~a) & ((entry & 2) != 0 ? b : ~b) & ((entry & 1) != 0 ? c : ~c);
    if ((table >> entry & 1) != 0) result |= matches;
  }
  return result;
}

// A count past the width shifts everything out, as it does here on 64 bits.
std::uint64_t shift_left(std::uint64_t a, std::uint32_t count) { return count < 64 ? a << count : 0; }

template <class T>
std::uint64_t shift_right(T a, std::uint32_t count) {
  if constexpr (std::is_signed_v<T>) {
    return std::int64_t{a} >> std::min(count, 63U);
  } else {
    return count < 64 ? std::uint64_t{a} >> count : 0;
  }
}

struct FunnelOptions {
  bool left;
  bool clamps;
};

std::uint64_t funnel_shift(FunnelOptions options, std::uint32_t low, std::uint32_t high,
                           std::uint32_t count) {
  const std::uint32_t distance = options.clamps ? std::min(count, 32U) : count % 32;
  return (std::uint64_t{high} << 32 | low) >> (options.left ? 32 - distance : distance);
}

}  // namespace

Decoded decode_logic(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type();
  if (!is_untyped(type) && type != Type::pred) return {};
  const std::string_view opcode = mnemonic.opcode();
  if (opcode == "cnot") return lanewise<is_zero>({{type}}, Typed{type});
  if (opcode == "not") return vectorised<complement>({{type}, Spread::bitwise});
  const Inputs inputs{{type, type}, Spread::bitwise};
  if (opcode == "and") return vectorised<both>(inputs);
  return opcode == "or" ? vectorised<either>(inputs) : vectorised<differing>(inputs);
}

Decoded decode_lop3(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type();
  if (type != Type::b32) return {};
  return lanewise<look_up>({{type, type, type, type}, Spread::bitwise, steered_by<3>});
}

Decoded decode_shift(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type();
  const Inputs inputs{{type, Type::u32}, Spread::bitwise, steered_by<1>};
  if (mnemonic.opcode() == "shr") {
    return with_integer_type(type, [&]<class T>(T) { return vectorised<shift_right<T>>(inputs); });
  }
  if (!is_untyped(type)) return {};
  return vectorised<shift_left>(inputs);
}

Decoded decode_funnel_shift(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type();
  const FunnelOptions options{mnemonic.take("l"), mnemonic.take("clamp")};
  if (type != Type::b32 || !(options.left || mnemonic.take("r"))) return {};
  if (!options.clamps && !mnemonic.take("wrap")) return {};
  return lanewise<funnel_shift>({{type, type, Type::u32}, Spread::bitwise, steered_by<2>}, options);
}

}  // namespace treefold::check::arithmetic
