// One decoder for each family of opcodes. It takes the modifiers that it knows; find_computation then refuses
// the instruction if any is left over, or if the counts of operands differ from the text's.
#pragma once

#include <algorithm>

#include "arithmetic/computation.hpp"

namespace treefold::check::arithmetic {

struct Counts {
  int outputs;
  int inputs;
};

using Decoded = std::optional<Computation>;
using Decoder = Decoded(Mnemonic& mnemonic, Counts counts);

inline bool is_one_of(Type type, std::initializer_list<Type> types) {
  return std::ranges::find(types, type) != types.end();
}

// integer_arithmetic.cpp
Decoder decode_integer_sum, decode_integer_quotient, decode_integer_sign, decode_integer_extreme;
Decoder decode_sad, decode_vabsdiff;
// integer_products.cpp
Decoder decode_integer_product, decode_product24, decode_dot_product;
// carries.cpp
Decoder decode_with_carry;
// bit_fields.cpp
Decoder decode_bit_count, decode_bfind, decode_fns, decode_bit_field, decode_bit_mask;
// logic.cpp
Decoder decode_logic, decode_lop3, decode_shift, decode_funnel_shift;
// moves.cpp
Decoder decode_mov, decode_selp, decode_slct, decode_prmt;
// comparisons.cpp
Decoder decode_setp, decode_set;
// float_arithmetic.cpp
Decoder decode_float_arithmetic, decode_float_quotient_or_root;
// float_signs.cpp
Decoder decode_float_sign, decode_copysign, decode_float_extreme, decode_testp;
// approximations.cpp
Decoder decode_approximation;
// integer_conversions.cpp
Decoder decode_integer_conversion, decode_packing_conversion;
// float_conversions.cpp
Decoder decode_float_conversion;

}  // namespace treefold::check::arithmetic
