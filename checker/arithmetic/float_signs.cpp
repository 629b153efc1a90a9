// The instructions on floats that round nothing: abs, neg, copysign, min, max and testp.
#include <cmath>

#include "arithmetic/float_format.hpp"
#include "arithmetic/lanewise.hpp"

namespace treefold::check::arithmetic {
namespace {

std::uint64_t nan_result(Format format, std::uint64_t operand) {
  return format.bits == 64 ? operand | format.quiet_bit() : format.nan();
}

std::uint64_t absolute(FloatOptions options, std::uint64_t a) {
  const Format format = format_of(options.type);
  return format.is_nan(a) ? nan_result(format, a) : format.magnitude(options.ftz ? format.flushed(a) : a);
}

std::uint64_t negate(FloatOptions options, std::uint64_t a) {
  const Format format = format_of(options.type);
  return format.is_nan(a) ? nan_result(format, a) : format.sign() ^ (options.ftz ? format.flushed(a) : a);
}

std::uint64_t copy_sign(FloatOptions options, std::uint64_t sign, std::uint64_t magnitude) {
  const Format format = format_of(options.type);
  return (sign & format.sign()) | format.magnitude(magnitude);
}

// In the order of the numbers, with -0 below +0.
std::int64_t rank(Format format, std::uint64_t a) {
  const auto magnitude = static_cast<std::int64_t>(format.magnitude(a));
  return (a & format.sign()) != 0 ? ~magnitude : magnitude;
}

template <bool maximum>
std::uint64_t extreme(FloatOptions options, std::uint64_t a, std::uint64_t b) {
  const Format format = format_of(options.type);
  const std::uint64_t sign = options.xorsign ? (a ^ b) & format.sign() : 0;
  if (options.abs) {
    a = format.magnitude(a);
    b = format.magnitude(b);
  }
  const int nans = format.is_nan(a) + format.is_nan(b);
  if (nans == 2 || (nans == 1 && options.keeps_nan)) return nan_result(format, b);
  const bool takes_b = nans == 1 ? format.is_nan(a) : (rank(format, a) < rank(format, b)) == maximum;
  const std::uint64_t chosen = takes_b ? b : a;
  return sign | (options.ftz ? format.flushed(chosen) : chosen);
}

template <bool maximum>
std::uint64_t extreme_of_three(FloatOptions options, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  return extreme<maximum>(options, extreme<maximum>(options, a, b), c);
}

// With the type known and no modifiers, the compiler folds most of the function away.
template <auto function, Type type, class... Operands>
std::uint64_t unmodified(Operands... operands) {
  return function(FloatOptions{type}, operands...);
}

template <bool maximum>
Computation find_extreme(FloatOptions options, bool three_inputs) {
  const Type type = options.type;
  if (three_inputs) return lanewise<ternary<extreme_of_three<maximum>>>({{type, type, type}}, options);
  if (type == Type::f64)
    return vectorised<unmodified<extreme<maximum>, Type::f64, std::uint64_t, std::uint64_t>>({{type, type}});
  if (type == Type::f32 && !options.ftz && !options.keeps_nan && !options.abs) {
    return vectorised<unmodified<extreme<maximum>, Type::f32, std::uint32_t, std::uint32_t>>({{type, type}});
  }
  return lanewise<binary<extreme<maximum>>>({{type, type}, spread_of(type)}, options);
}

// In the order of decode_testp's list.
enum class Property : std::uint8_t { finite, infinite, number, not_a_number, normal, subnormal };

struct TestOptions {
  Type type;
  Property property;
};

bool has_property(TestOptions options, std::uint64_t a) {
  const Format format = format_of(options.type);
  const std::uint64_t magnitude = format.magnitude(a);
  const bool subnormal = magnitude != 0 && format.is_zero_or_subnormal(a);
  switch (options.property) {
    case Property::finite: return magnitude < format.infinity();
    case Property::infinite: return magnitude == format.infinity();
    case Property::number: return !format.is_nan(a);
    case Property::not_a_number: return format.is_nan(a);
    case Property::normal: return magnitude < format.infinity() && !subnormal;  // PTX counts zeros as normal
    default: return subnormal;
  }
}

FloatOptions take_options(Mnemonic& mnemonic) {
  const Type type = mnemonic.type();
  return {.type = type, .ftz = can_flush(type) && mnemonic.take("ftz"), .pair = is_half_pair(type)};
}

}  // namespace

Decoded decode_float_sign(Mnemonic& mnemonic, Counts) {
  const FloatOptions options = take_options(mnemonic);
  if (!has_arithmetic(options.type)) return {};
  const Inputs inputs{{options.type}, spread_of(options.type)};
  return mnemonic.opcode() == "abs" ? lanewise<unary<absolute>>(inputs, options)
                                    : lanewise<unary<negate>>(inputs, options);
}

Decoded decode_copysign(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type();
  if (type != Type::f32 && type != Type::f64) return {};
  return lanewise<copy_sign>({{type, type}, Spread::bitwise}, FloatOptions{type});
}

Decoded decode_float_extreme(Mnemonic& mnemonic, Counts counts) {
  FloatOptions options = take_options(mnemonic);
  if (!has_arithmetic(options.type)) return {};
  const bool three_inputs = counts.inputs == 3 && options.type == Type::f32;
  if (options.type != Type::f64) {
    options.keeps_nan = mnemonic.take("NaN");
    options.abs = mnemonic.take("abs");
    options.xorsign = options.abs && !three_inputs;
    if (options.xorsign && !mnemonic.take("xorsign")) return {};
  }
  return mnemonic.opcode() == "max" ? find_extreme<true>(options, three_inputs)
                                    : find_extreme<false>(options, three_inputs);
}

Decoded decode_testp(Mnemonic& mnemonic, Counts) {
  const Type type = mnemonic.type();
  const int property =
      mnemonic.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  if (property < 0 || (type != Type::f32 && type != Type::f64)) return {};
  return lanewise<has_property>({{type}}, TestOptions{type, static_cast<Property>(property)});
}

}  // namespace treefold::check::arithmetic
