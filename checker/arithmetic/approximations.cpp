// The forms with .approx or .full. PTX only bounds their errors, so these round the host's double, and may
// differ from a GPU's results in the last bits.
#include <cmath>

#include "arithmetic/lanewise.hpp"
#include "arithmetic/rounding.hpp"

namespace treefold::check::arithmetic {
namespace {

double reciprocal(double a) { return 1 / a; }
double square_root(double a) { return std::sqrt(a); }
double reciprocal_root(double a) { return 1 / std::sqrt(a); }
double sine(double a) { return std::sin(a); }
double cosine(double a) { return std::cos(a); }
double logarithm(double a) { return std::log2(a); }
double exponential(double a) { return std::exp2(a); }
double hyperbolic_tangent(double a) { return std::tanh(a); }

template <auto function>
std::uint64_t approximate(FloatOptions options, std::uint64_t a) {
  return round_double(options, function(read_operand(options, a)));
}

template <auto function>
Computation find_unary(FloatOptions options) {
  return lanewise<unary<approximate<function>>>({{options.type}, spread_of(options.type)}, options);
}

// These read the upper word of a double, and give a lower word of zeros.
template <auto function>
std::uint64_t approximate_upper_word(FloatOptions options, std::uint64_t a) {
  constexpr std::uint64_t upper_word = ~low_bits(32);
  const std::uint64_t result = approximate<function>(options, a & upper_word);
  return (format_of(Type::f64).is_nan(result) ? low_bits(63) : result) & upper_word;
}

std::uint64_t reciprocal_root_f64(FloatOptions options, std::uint64_t a) {
  const Format format = format_of(Type::f64);
  return format.is_nan(a) ? a | format.quiet_bit() : approximate<reciprocal_root>(options, a);
}

std::uint64_t divide_full(FloatOptions options, std::uint64_t a, std::uint64_t b) {
  return round_double(options, read_operand(options, a) / read_operand(options, b));
}

// It multiplies by the reciprocal, which is flushed to zero if it is subnormal.
std::uint64_t divide_fast(FloatOptions options, std::uint64_t a, std::uint64_t b) {
  const double divisor = read_operand(options, b);
  if (std::abs(divisor) > 0x1p126)
    return round_double(options, read_operand(options, a) * std::copysign(0.0, divisor));
  return divide_full(options, a, b);
}

Decoded decode_f32(Mnemonic& mnemonic, FloatOptions options) {
  const std::string_view opcode = mnemonic.opcode();
  if (opcode == "div") return lanewise<divide_fast>({{options.type, options.type}}, options);
  if (opcode == "rcp") return find_unary<reciprocal>(options);
  if (opcode == "sqrt") return find_unary<square_root>(options);
  if (opcode == "rsqrt") return find_unary<reciprocal_root>(options);
  if (opcode == "lg2") return find_unary<logarithm>(options);
  if (opcode == "ex2") return find_unary<exponential>(options);
  options.ftz = true;  // the sine of a subnormal is zero even without it
  return opcode == "sin" ? find_unary<sine>(options) : find_unary<cosine>(options);
}

Decoded decode_f64(Mnemonic& mnemonic, FloatOptions options) {
  const Inputs inputs{{Type::f64}};
  if (mnemonic.opcode() == "rcp" && options.ftz) {
    return lanewise<approximate_upper_word<reciprocal>>(inputs, options);
  }
  if (mnemonic.opcode() != "rsqrt") return {};
  return options.ftz ? lanewise<approximate_upper_word<reciprocal_root>>(inputs, options)
                     : lanewise<reciprocal_root_f64>(inputs, options);
}

}  // namespace

Decoded decode_approximation(Mnemonic& mnemonic, Counts) {
  const std::string_view opcode = mnemonic.opcode();
  const Type type = mnemonic.type();
  const FloatOptions options{.type = type, .ftz = mnemonic.take("ftz"), .pair = is_half_pair(type)};
  if (opcode == "div" && type == Type::f32 && mnemonic.take("full")) {
    return lanewise<divide_full>({{type, type}}, options);
  }
  if (!has_arithmetic(type) || !mnemonic.take("approx")) return {};
  if (type == Type::f64) return decode_f64(mnemonic, options);
  if (opcode == "tanh") return options.ftz ? Decoded{} : find_unary<hyperbolic_tangent>(options);
  if (type == Type::f32) return decode_f32(mnemonic, options);
  if (opcode != "ex2" || options.ftz != is_bf16(type)) return {};
  return find_unary<exponential>(options);
}

}  // namespace treefold::check::arithmetic
