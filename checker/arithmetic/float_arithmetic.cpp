// add, sub, mul, fma, mad, div, rcp and sqrt on floats. The host computes f32 and f64 where they round to
// nearest and do not saturate; all else goes through rounding.hpp.
#include <cmath>

#include "arithmetic/lanewise.hpp"
#include "arithmetic/rounding.hpp"

namespace treefold::check::arithmetic {
namespace {

constexpr Format f64_format = format_of(Type::f64);

// Only f64 keeps a NaN operand's sign and payload. These are in order of precedence.
std::uint64_t propagate_nan(std::uint64_t otherwise) { return otherwise; }

template <class... Rest>
std::uint64_t propagate_nan(std::uint64_t otherwise, double first, Rest... rest) {
  const std::uint64_t later = propagate_nan(otherwise, rest...);
  return std::isnan(first) ? std::bit_cast<std::uint64_t>(first) | f64_format.quiet_bit() : later;
}

template <class... Operands>
std::uint32_t host_result(float result, Operands...) {
  return std::isnan(result) ? format_of(Type::f32).nan() : std::bit_cast<std::uint32_t>(result);
}

template <class... Operands>
std::uint64_t host_result(double result, Operands... operands) {
  return std::isnan(result) ? propagate_nan(f64_format.nan(), operands...)
                            : std::bit_cast<std::uint64_t>(result);
}

template <class T>
struct Host {
  static std::uint64_t add(T a, T b) { return host_result(a + b, b, a); }
  static std::uint64_t subtract(T a, T b) { return host_result(a - b, b, a); }
  static std::uint64_t multiply(T a, T b) { return host_result(a * b, b, a); }
  static std::uint64_t multiply_add(T a, T b, T c) { return host_result(std::fma(a, b, c), b, c, a); }
  static std::uint64_t divide(T a, T b) { return host_result(a / b, a, b); }
  static std::uint64_t invert(T a) { return host_result(1 / a, a); }
  static std::uint64_t square_root(T a) { return host_result(std::sqrt(a), a); }
};

#ifdef __x86_64__
// At the baseline, std::fma is a call for each lane.
template <class T>
[[gnu::target("avx2,fma"), gnu::flatten]] void run_with_fma(const Rows& rows, Lanes lanes,
                                                            std::uint32_t options) {
  Lanewise<Host<T>::multiply_add>::run_together(rows, lanes, options);
}
#endif

template <class T>
Computation find_on_host(std::string_view opcode, Type type) {
  if (opcode == "add") return vectorised<Host<T>::add>({{type, type}});
  if (opcode == "sub") return vectorised<Host<T>::subtract>({{type, type}});
  if (opcode == "mul") return vectorised<Host<T>::multiply>({{type, type}});
  if (opcode == "div") return vectorised<Host<T>::divide>({{type, type}});
  if (opcode == "rcp") return lanewise<Host<T>::invert>({{type}});
  if (opcode == "sqrt") return lanewise<Host<T>::square_root>({{type}});
  Computation found = lanewise<Host<T>::multiply_add>({{type, type, type}});
#ifdef __x86_64__
  __builtin_cpu_init();  // this may run before the static constructors
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) found.run = run_with_fma<T>;
#else
  found.run = Lanewise<Host<T>::multiply_add>::run_together;
#endif
  return found;
}

template <class... Operands>
std::uint64_t with_nans(FloatOptions options, std::uint64_t result, Operands... operands) {
  return options.type == Type::f64 ? propagate_nan(result, operands...) : result;
}

// In mixed precision, all operands but the last are of the source's type.
double read_leading(FloatOptions options, std::uint64_t bits) {
  return options.source == Type::none ? read_operand(options, bits)
                                      : to_double(format_of(options.source), bits);
}

std::uint64_t add(FloatOptions options, std::uint64_t a, std::uint64_t b) {
  const double x = read_leading(options, a);
  const double y = read_operand(options, b);
  return with_nans(options, round_multiply_add(options, x, 1, y), y, x);
}

std::uint64_t subtract(FloatOptions options, std::uint64_t a, std::uint64_t b) {
  const double x = read_leading(options, a);
  const double y = read_operand(options, b);
  return with_nans(options, round_multiply_add(options, x, 1, -y), y, x);
}

std::uint64_t multiply(FloatOptions options, std::uint64_t a, std::uint64_t b) {
  const double x = read_operand(options, a);
  const double y = read_operand(options, b);
  return with_nans(options, round_product(options, x, y), y, x);
}

std::uint64_t multiply_add(FloatOptions options, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  const double x = read_leading(options, a);
  const double y = read_leading(options, b);
  const double z = read_operand(options, c);
  return with_nans(options, round_multiply_add(options, x, y, z), y, z, x);
}

std::uint64_t divide(FloatOptions options, std::uint64_t a, std::uint64_t b) {
  const double x = read_operand(options, a);
  const double y = read_operand(options, b);
  return with_nans(options, round_quotient(options, x, y), x, y);
}

std::uint64_t invert(FloatOptions options, std::uint64_t a) {
  return divide(options, format_of(options.type).one(), a);
}

std::uint64_t square_root(FloatOptions options, std::uint64_t a) {
  const double x = read_operand(options, a);
  return with_nans(options, round_square_root(options, x), x);
}

// For --use_fast_math. The host's result, flushed, is right unless it was rounded up to the least normal
// number.
template <auto on_host, auto exactly, class... Operands>
std::uint64_t flushing_on_host(FloatOptions options, Operands... operands) {
  constexpr Format format = format_of(Type::f32);
  const std::uint64_t result = on_host(from_bits<float>(format.flushed(operands))...);
  if (format.magnitude(result) == std::uint64_t{1} << format.fraction_bits)
    return exactly(options, operands...);
  return format.flushed(result);
}

Decoded find_flushing_on_host(std::string_view opcode, FloatOptions options) {
  using Word = std::uint32_t;
  const Inputs two{{Type::f32, Type::f32}};
  if (opcode == "add") return lanewise<flushing_on_host<Host<float>::add, add, Word, Word>>(two, options);
  if (opcode == "sub")
    return lanewise<flushing_on_host<Host<float>::subtract, subtract, Word, Word>>(two, options);
  if (opcode == "mul")
    return lanewise<flushing_on_host<Host<float>::multiply, multiply, Word, Word>>(two, options);
  if (opcode != "fma") return {};
  return lanewise<flushing_on_host<Host<float>::multiply_add, multiply_add, Word, Word, Word>>(
      {{Type::f32, Type::f32, Type::f32}}, options);
}

Computation find_rounded(std::string_view opcode, FloatOptions options) {
  const bool plain = options.rounding == Rounding::nearest_even && !options.sat && !options.pair &&
                     options.source == Type::none;
  if (plain && options.type == Type::f64) return find_on_host<double>(opcode, options.type);
  if (plain && options.type == Type::f32) {
    if (!options.ftz) return find_on_host<float>(opcode, options.type);
    if (const Decoded found = find_flushing_on_host(opcode, options)) return *found;
  }

  const Type last = options.pair && options.type == Type::f32 ? Type::b64 : options.type;
  const Type leading = options.source == Type::none ? last : options.source;
  const Spread spread = spread_of(options.type);
  if (opcode == "add") return lanewise<binary<add>>({{leading, last}, spread}, options);
  if (opcode == "sub") return lanewise<binary<subtract>>({{leading, last}, spread}, options);
  if (opcode == "mul") return lanewise<binary<multiply>>({{last, last}, spread}, options);
  if (opcode == "div") return lanewise<divide>({{last, last}}, options);
  if (opcode == "rcp") return lanewise<invert>({{last}}, options);
  if (opcode == "sqrt") return lanewise<square_root>({{last}}, options);
  return lanewise<ternary<multiply_add>>({{leading, leading, last}, spread}, options);
}

}  // namespace

Decoded decode_float_arithmetic(Mnemonic& mnemonic, Counts) {
  const std::string_view opcode = mnemonic.opcode();
  const bool f32_pair = mnemonic.type() == Type::none && mnemonic.take("f32x2");
  const Type type = f32_pair ? Type::f32 : mnemonic.type();
  const Type source = mnemonic.type(1);
  const bool mixed = source != Type::none;
  if (!has_arithmetic(type) || (opcode == "mad" && (is_half(type) || f32_pair))) return {};
  if (mixed && (type != Type::f32 || !is_one_of(source, {Type::f16, Type::bf16}))) return {};

  const std::optional<Rounding> rounding = take_rounding(mnemonic);
  if (!rounding && (opcode == "fma" || opcode == "mad")) return {};
  FloatOptions options{type, source, rounding.value_or(Rounding::nearest_even)};
  if (is_half(type) && options.rounding != Rounding::nearest_even) return {};
  options.pair = f32_pair || is_half_pair(type);
  options.ftz = can_flush(type) && !mixed && mnemonic.take("ftz");
  options.sat = can_flush(type) && !f32_pair && mnemonic.take("sat");
  options.relu = is_half(type) && opcode == "fma" && !options.sat && mnemonic.take("relu");
  return find_rounded(opcode, options);
}

Decoded decode_float_quotient_or_root(Mnemonic& mnemonic, Counts counts) {
  const std::optional<Rounding> rounding = take_rounding(mnemonic);
  if (!rounding) return decode_approximation(mnemonic, counts);
  const Type type = mnemonic.type();
  if (type != Type::f32 && type != Type::f64) return {};
  const bool ftz = type == Type::f32 && mnemonic.take("ftz");
  return find_rounded(mnemonic.opcode(), {.type = type, .rounding = *rounding, .ftz = ftz});
}

}  // namespace treefold::check::arithmetic
