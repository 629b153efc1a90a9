#include "arithmetic/float_format.hpp"

namespace treefold::check::arithmetic {
namespace {

std::optional<Rounding> rounding_at(int position) {
  if (position < 0) return {};
  return static_cast<Rounding>(position);
}

}  // namespace

std::optional<Rounding> take_rounding(Mnemonic& mnemonic) {
  return rounding_at(mnemonic.take_one_of({"rn", "rz", "rm", "rp"}));
}

std::optional<Rounding> take_integer_rounding(Mnemonic& mnemonic) {
  return rounding_at(mnemonic.take_one_of({"rni", "rzi", "rmi", "rpi"}));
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
