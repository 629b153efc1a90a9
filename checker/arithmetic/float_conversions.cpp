// cvt to or from a float.
#include <cmath>

#include "arithmetic/lanewise.hpp"
#include "arithmetic/rounding.hpp"

namespace treefold::check::arithmetic {
namespace {

// In a conversion, ftz applies only to the side that is f32.
double read_source(FloatOptions options, std::uint64_t a) {
  return read_operand({.type = options.source, .ftz = options.ftz && options.source == Type::f32}, a);
}

FloatOptions for_result(FloatOptions options) {
  options.ftz = options.ftz && options.type == Type::f32;
  return options;
}

std::uint64_t from_integer(FloatOptions options, std::uint64_t a) {
  return round_integer(for_result(options), value_of(a, options.source));
}

std::uint64_t to_integer(FloatOptions options, std::uint64_t a) {
  const double value = round_to_integral(options.rounding, read_source(options, a));
  if (!std::isnan(value))
    return saturate(static_cast<Int128>(std::clamp(value, -0x1p64, 0x1p64)), options.type);
  const int bits = bits_of(options.type);
  if (options.source != Type::f64 && bits != 64) return 0;
  return static_cast<std::uint64_t>(value_of(std::uint64_t{1} << (bits - 1), options.type));
}

// To or from f64, a NaN keeps its sign and the top of its payload.
std::uint64_t convert_nan(FloatOptions options, std::uint64_t a) {
  const Format from = format_of(options.source);
  const Format to = format_of(options.type);
  if (from.bits != 64 && to.bits != 64) return to.nan();
  if (options.ftz && options.source == Type::f32) a = from.nan();  // the machine flushes by an addition
  const std::uint64_t payload = a << (64 - from.fraction_bits) >> (64 - to.fraction_bits);
  return ((a & from.sign()) != 0 ? to.sign() : 0) | to.infinity() | to.quiet_bit() | payload;
}

std::uint64_t convert(FloatOptions options, std::uint64_t a) {
  const double value = read_source(options, a);
  if (std::isnan(value)) return finish_result(options, convert_nan(options, a));
  return round_double(for_result(options), value);
}

std::uint64_t to_integral(FloatOptions options, std::uint64_t a) {
  const double value = read_source(options, a);
  if (std::isnan(value)) return convert(options, a);
  return round_double(options, round_to_integral(options.rounding, value));
}

constexpr int tf32_spare_bits = 13;

std::uint64_t to_tf32(FloatOptions options, std::uint32_t a) {
  // The machine does rna with integers, which treat a NaN as they do an infinity.
  if (options.rounding == Rounding::nearest_away && format_of(Type::f32).is_nan(a)) {
    return ((a >> tf32_spare_bits) - options.satfinite) << tf32_spare_bits;
  }
  return convert(options, a) << tf32_spare_bits;
}

// These two are moves, so they leave a NaN as it is.
std::uint64_t unchanged(std::uint64_t a) { return a; }
std::uint64_t widen_bf16(std::uint64_t a) { return a << 16; }

std::uint64_t convert_two(FloatOptions options, std::uint64_t high, std::uint64_t low) {
  return convert(options, high) << format_of(options.type).bits | convert(options, low);
}

std::uint64_t convert_pair(FloatOptions options, std::uint64_t pair) {
  return convert_two(options, pair >> format_of(options.source).bits, pair);
}

template <class To, class From>
std::uint64_t cast_on_host(From a) {
  return std::bit_cast<std::conditional_t<sizeof(To) == 4, std::uint32_t, std::uint64_t>>(static_cast<To>(a));
}

template <class To, Type from>
std::uint64_t convert_on_host(FloatOptions options, std::uint64_t a) {
  const double value = to_double(format_of(from), a);
  return std::isnan(value) ? convert_nan(options, a) : cast_on_host<To>(value);
}

Decoded find_on_host(FloatOptions options) {
  const Inputs inputs{{options.source}};
  const auto converts = [&](Type to, Type from) { return options.type == to && options.source == from; };
  if (converts(Type::f32, Type::bf16)) return vectorised<widen_bf16>(inputs);
  if (converts(Type::f32, Type::f16)) return vectorised<convert_on_host<float, Type::f16>>(inputs, options);
  if (converts(Type::f32, Type::f64)) return vectorised<convert_on_host<float, Type::f64>>(inputs, options);
  if (converts(Type::f64, Type::f32)) return vectorised<convert_on_host<double, Type::f32>>(inputs, options);
  return {};
}

bool is_scalar_float(Type type) { return is_one_of(type, {Type::f16, Type::bf16, Type::f32, Type::f64}); }
bool is_byte_pair(Type type) { return type == Type::e4m3x2 || type == Type::e5m2x2; }

Decoded decode_from_integer(Mnemonic& mnemonic, FloatOptions options) {
  const std::optional<Rounding> rounding = take_rounding(mnemonic);
  if (!rounding) return {};
  options.rounding = *rounding;
  const Inputs inputs{{options.source}};
  if (options.rounding != Rounding::nearest_even || options.sat || is_half(options.type) ||
      !is_number(options.source)) {
    return lanewise<from_integer>(inputs, options);
  }
  return with_integer_type(options.source, [&]<class T>(T) {
    return options.type == Type::f32 ? lanewise<cast_on_host<float, T>>(inputs)
                                     : lanewise<cast_on_host<double, T>>(inputs);
  });
}

Decoded decode_between_floats(Mnemonic& mnemonic, FloatOptions options) {
  const Inputs inputs{{options.source}};
  const bool plain = !options.ftz && !options.sat;
  if (options.type == options.source) {
    const std::optional<Rounding> rounding = take_integer_rounding(mnemonic);
    if (!rounding)
      return plain && !is_half(options.type) ? lanewise<unchanged>(inputs)
                                             : lanewise<convert>(inputs, options);
    options.rounding = *rounding;
    return lanewise<to_integral>(inputs, options);
  }
  const std::optional<Rounding> rounding = take_rounding(mnemonic);
  if (!rounding && bits_of(options.type) < bits_of(options.source)) return {};
  options.rounding = rounding.value_or(Rounding::nearest_even);
  const bool widens = bits_of(options.type) > bits_of(options.source);
  if (plain && (widens || options.rounding == Rounding::nearest_even)) {
    if (const Decoded found = find_on_host(options)) return found;
  }
  if (options.type == Type::f16) options.ftz = false;  // whatever PTX says, the machine ignores it here
  if (plain && options.source == Type::f32 && is_half(options.type)) {
    options.relu = mnemonic.take("relu");
    options.satfinite = mnemonic.take("satfinite");
  }
  return lanewise<convert>(inputs, options);
}

Decoded decode_scalar(Mnemonic& mnemonic, FloatOptions options) {
  options.ftz = (options.type == Type::f32 || options.source == Type::f32) && mnemonic.take("ftz");
  options.sat = mnemonic.take("sat");
  if (!is_float(options.source)) return decode_from_integer(mnemonic, options);
  if (is_float(options.type)) return decode_between_floats(mnemonic, options);
  const std::optional<Rounding> rounding = take_integer_rounding(mnemonic);
  if (!rounding) return {};
  options.rounding = *rounding;
  return lanewise<to_integer>({{options.source}}, options);
}

// The formats of tensor cores: pairs, and tf32.
Decoded decode_packed(Mnemonic& mnemonic, FloatOptions options) {
  const Type to = options.type;
  const Type from = options.source;
  if (!is_byte_pair(to) && from == Type::f32 && mnemonic.take("rz")) {
    options.rounding = Rounding::toward_zero;
  } else if (to == Type::tf32 && mnemonic.take("rna")) {
    options.rounding = Rounding::nearest_away;
  } else if (!mnemonic.take("rn")) {
    return {};
  }
  options.relu = mnemonic.take("relu");
  if (is_byte_pair(from) && to == Type::f16x2) return lanewise<convert_pair>({{from}}, options);

  options.satfinite = mnemonic.take("satfinite");
  if (is_byte_pair(to) && !options.satfinite) return {};
  if (is_byte_pair(to) && from == Type::f16x2) return lanewise<convert_pair>({{from}}, options);
  if (from != Type::f32) return {};
  if (to == Type::tf32) return lanewise<to_tf32>({{from}}, options);
  if (!is_byte_pair(to) && !is_half_pair(to)) return {};
  return lanewise<convert_two>({{from, from}}, options);
}

}  // namespace

Decoded decode_float_conversion(Mnemonic& mnemonic, Counts) {
  const FloatOptions options{mnemonic.type(0), mnemonic.type(1)};
  const auto is_scalar = [](Type type) { return is_scalar_float(type) || is_convertible_integer(type); };
  if (is_scalar(options.type) && is_scalar(options.source)) return decode_scalar(mnemonic, options);
  return decode_packed(mnemonic, options);
}

}  // namespace treefold::check::arithmetic
