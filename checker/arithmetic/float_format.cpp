#include "arithmetic/float_format.hpp"

#include <cmath>
#include <limits>

namespace treefold::check::arithmetic {

std::optional<Rounding> take_rounding(Mnemonic& mnemonic) {
  const int position = mnemonic.take_one_of({"rn", "rz", "rm", "rp"});
  if (position < 0) return {};
  return static_cast<Rounding>(position);
}

double to_double(Format format, std::uint64_t bits) {
  if (format.bits == 64) return std::bit_cast<double>(bits);
  if (format.is_nan(bits)) return std::numeric_limits<double>::quiet_NaN();
  const double sign = (bits & format.sign()) != 0 ? -1 : 1;
  const std::uint64_t magnitude = format.magnitude(bits);
  if (magnitude == format.infinity()) return sign * std::numeric_limits<double>::infinity();

  // A subnormal has the scale of the least normal, and no leading one.
  const std::uint64_t exponent = std::max<std::uint64_t>(magnitude >> format.fraction_bits, 1);
  const std::uint64_t significand = magnitude - ((exponent - 1) << format.fraction_bits);
  const auto unit = std::bit_cast<double>((exponent + 1023 - format.bias() - format.fraction_bits) << 52);
  return sign * static_cast<double>(significand) * unit;
}

std::uint64_t finish_result(FloatOptions options, std::uint64_t bits) {
  const Format format = format_of(options.type);
  if (format.is_nan(bits)) return options.sat ? 0 : bits;
  if (options.ftz) bits = format.flushed(bits);
  if ((options.sat || options.relu) && (bits & format.sign()) != 0) return 0;
  if (options.sat) return std::min(bits, format.one());
  return bits;
}

}  // namespace treefold::check::arithmetic
