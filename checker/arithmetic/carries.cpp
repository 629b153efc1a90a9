// add.cc, addc, sub.cc, subc, mad.cc and madc.
//
// PTX says that a subtraction leaves its borrow in the flag. The machine adds the complement, and leaves that
// sum's carry, which is the opposite. It shows when sub.cc is followed by addc, so this follows the machine.
#include "arithmetic/integer_types.hpp"
#include "arithmetic/lanewise.hpp"

namespace treefold::check::arithmetic {
namespace {

struct CarryOptions {
  Type type;
  bool subtracts;
  bool high;
};

Outputs<2> sum_continued(CarryOptions options, std::uint64_t a, std::uint64_t b, bool carry) {
  const int bits = bits_of(options.type);
  const Uint128 sum = Uint128{a & low_bits(bits)} + ((options.subtracts ? ~b : b) & low_bits(bits)) + carry;
  return {static_cast<std::uint64_t>(sum), static_cast<std::uint64_t>(sum >> bits)};
}

Outputs<2> sum_begun(CarryOptions options, std::uint64_t a, std::uint64_t b) {
  return sum_continued(options, a, b, options.subtracts);
}

std::uint64_t sum_ended(CarryOptions options, std::uint64_t a, std::uint64_t b, bool carry) {
  return sum_continued(options, a, b, carry)[0];
}

Outputs<2> product_continued(CarryOptions options, std::uint64_t a, std::uint64_t b, std::uint64_t c,
                             bool carry) {
  return sum_continued(options, options.high ? high_product(a, b, options.type) : a * b, c, carry);
}

Outputs<2> product_begun(CarryOptions options, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  return product_continued(options, a, b, c, false);
}

std::uint64_t product_ended(CarryOptions options, std::uint64_t a, std::uint64_t b, std::uint64_t c,
                            bool carry) {
  return product_continued(options, a, b, c, carry)[0];
}

Computation find_sum(CarryOptions options, bool reads, bool writes) {
  const Type type = options.type;
  if (!reads) return lanewise<sum_begun>({{type, type}}, options);
  if (!writes) return lanewise<sum_ended>({{type, type, Type::pred}, Spread::upward}, options);
  return lanewise<sum_continued>({{type, type, Type::pred}}, options);
}

Computation find_product(CarryOptions options, bool reads, bool writes) {
  const Type type = options.type;
  if (!reads) return lanewise<product_begun>({{type, type, type}}, options);
  const Inputs inputs{{type, type, type, Type::pred}};
  return writes ? lanewise<product_continued>(inputs, options) : lanewise<product_ended>(inputs, options);
}

}  // namespace

Decoded decode_with_carry(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type();
  if (!is_one_of(type, {Type::u32, Type::s32, Type::u64, Type::s64})) return {};
  const bool reads = mnemonic.opcode().ends_with('c');
  const bool writes = mnemonic.take("cc");
  const bool multiplies = mnemonic.opcode().starts_with("mad");
  const CarryOptions options{type, mnemonic.opcode().starts_with("sub"), multiplies && mnemonic.take("hi")};
  if (multiplies && !options.high && !mnemonic.take("lo")) return {};

  Computation found = multiplies ? find_product(options, reads, writes) : find_sum(options, reads, writes);
  found.reads_carry = reads;
  found.writes_carry = writes;
  return found;
}

}  // namespace treefold::check::arithmetic
