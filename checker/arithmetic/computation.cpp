#include "arithmetic/computation.hpp"

#include "arithmetic/decoders.hpp"

namespace treefold::check {
namespace {

using namespace arithmetic;

Decoded decode_cvt(Mnemonic& mnemonic, Counts counts) {
  if (mnemonic.take("pack")) return decode_packing_conversion(mnemonic, counts);
  if (mnemonic.type(2) != Type::none) return {};
  if (is_float(mnemonic.type(0)) || is_float(mnemonic.type(1))) {
    return decode_float_conversion(mnemonic, counts);
  }
  return decode_integer_conversion(mnemonic, counts);
}

// Some opcodes have one decoder for integers and another for floats.
enum class Domain : std::uint8_t { any, integers, floats };

struct Opcode {
  std::string_view name;
  Decoder* decode;
  Domain domain = Domain::any;
  std::size_t most_types = 1;
};

constexpr auto opcodes = std::to_array<Opcode>({
    {"mov", decode_mov},
    {"add", decode_integer_sum, Domain::integers},
    {"sub", decode_integer_sum, Domain::integers},
    {"mul", decode_integer_product, Domain::integers},
    {"mad", decode_integer_product, Domain::integers},
    {"div", decode_integer_quotient, Domain::integers},
    {"abs", decode_integer_sign, Domain::integers},
    {"neg", decode_integer_sign, Domain::integers},
    {"min", decode_integer_extreme, Domain::integers},
    {"max", decode_integer_extreme, Domain::integers},
    {"add", decode_float_arithmetic, Domain::floats, 2},
    {"sub", decode_float_arithmetic, Domain::floats, 2},
    {"mul", decode_float_arithmetic, Domain::floats},
    {"mad", decode_float_arithmetic, Domain::floats},
    {"fma", decode_float_arithmetic, Domain::floats, 2},
    {"div", decode_float_quotient_or_root, Domain::floats},
    {"abs", decode_float_sign, Domain::floats},
    {"neg", decode_float_sign, Domain::floats},
    {"min", decode_float_extreme, Domain::floats},
    {"max", decode_float_extreme, Domain::floats},
    {"setp", decode_setp},
    {"set", decode_set, Domain::any, 2},
    {"selp", decode_selp},
    {"slct", decode_slct, Domain::any, 2},
    {"cvt", decode_cvt, Domain::any, 3},
    {"and", decode_logic},
    {"or", decode_logic},
    {"xor", decode_logic},
    {"not", decode_logic},
    {"cnot", decode_logic},
    {"lop3", decode_lop3},
    {"shl", decode_shift},
    {"shr", decode_shift},
    {"shf", decode_funnel_shift},
    {"prmt", decode_prmt},
    {"rem", decode_integer_quotient},
    {"sad", decode_sad},
    {"vabsdiff2", decode_vabsdiff, Domain::any, 3},
    {"vabsdiff4", decode_vabsdiff, Domain::any, 3},
    {"mul24", decode_product24},
    {"mad24", decode_product24},
    {"dp2a", decode_dot_product, Domain::any, 2},
    {"dp4a", decode_dot_product, Domain::any, 2},
    {"addc", decode_with_carry},
    {"subc", decode_with_carry},
    {"madc", decode_with_carry},
    {"popc", decode_bit_count},
    {"clz", decode_bit_count},
    {"bfind", decode_bfind},
    {"fns", decode_fns},
    {"brev", decode_bit_field},
    {"bfe", decode_bit_field},
    {"bfi", decode_bit_field},
    {"szext", decode_bit_mask},
    {"bmsk", decode_bit_mask},
    {"copysign", decode_copysign},
    {"testp", decode_testp},
    {"rcp", decode_float_quotient_or_root},
    {"sqrt", decode_float_quotient_or_root},
    {"rsqrt", decode_approximation},
    {"sin", decode_approximation},
    {"cos", decode_approximation},
    {"lg2", decode_approximation},
    {"ex2", decode_approximation},
    {"tanh", decode_approximation},
});

}  // namespace

std::optional<Computation> find_computation(Mnemonic mnemonic, int outputs, int inputs) {
  // "f32x2" is not a Type, and comes as a modifier.
  const bool floats = is_float(mnemonic.type()) || mnemonic.type() == Type::none;
  const Domain domain = floats ? Domain::floats : Domain::integers;
  const auto* opcode = std::ranges::find_if(opcodes, [&](const Opcode& entry) {
    return entry.name == mnemonic.opcode() && (entry.domain == Domain::any || entry.domain == domain);
  });
  if (opcode == opcodes.end() || mnemonic.type(opcode->most_types) != Type::none) return {};

  const Decoded found = opcode->decode(mnemonic, {outputs, inputs});
  if (!found || !mnemonic.all_taken()) return {};
  if (found->outputs - found->writes_carry != outputs || found->inputs - found->reads_carry != inputs)
    return {};
  return found;
}

}  // namespace treefold::check
