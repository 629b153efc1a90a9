#include "formats/table/values.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "array.hpp"
#include "formats/table/pack.hpp"
#include "status.hpp"

namespace treefold::cli {
namespace {

using detail::Category;
using Kind = Spelling::Kind;

// Up to here, every integer is a double.
constexpr std::int64_t max_safe_integer = std::int64_t{1} << 53;
constexpr std::int64_t max_int64 = std::numeric_limits<std::int64_t>::max();

bool is_float(std::optional<DType> type) { return type && detail::category(*type) >= Category::real; }

// Of bool or an integer type.
std::pair<std::int64_t, std::uint64_t> limits_of(DType type) {
  if (type == DType::boolean) return {0, 1};
  const std::uint64_t all_ones = ~std::uint64_t{0} >> (64 - 8 * size_of(type));
  if (!detail::is_signed_integer(type)) return {0, all_ones};
  return {-static_cast<std::int64_t>(all_ones / 2) - 1, all_ones / 2};
}

void note(std::string& first, const Spot& spot) {
  if (first.empty()) first = spot.describe();
}

[[noreturn]] void fail_inexact(const std::string& integer, const std::string& cause) {
  fail("{} would be rounded, since {}; --dtype float64 allows that", integer,
       cause == integer ? "no 64-bit integer type holds the table"
                        : formatted("{} makes the table float64", cause));
}

}  // namespace

Values::Values(const TableUse& use) : use_(use), as_doubles_(is_float(use.type)) {
  const DType part = detail::real_part(use.type.value_or(DType::float64));
  if (is_float(part) && part != DType::float64) narrow_ = part;
}

double Values::read_real(std::string_view text) const {
  const double nearest = parse_real(text).value_or(0);
  return narrow_ && is_tie(nearest, *narrow_) ? parse_rounding_to_odd(text) : nearest;
}

void Values::add(const Spelling& cell, const Spot& spot) {
  if (cell.is_number()) check_not_mixed(cell, spot);
  if (use_.type && !is_float(use_.type)) {
    add_as_integer_type(cell, spot, *use_.type);
  } else if (!cell.is_number()) {
    add_missing(spot);
  } else if (cell.kind == Kind::complex) {
    add_complex(cell.plain, spot);
  } else if (cell.kind == Kind::real || use_.type) {
    add_real(read_real(cell.plain), spot);
  } else {
    add_integer(cell.plain, spot);
  }
}

void Values::check_not_mixed(const Spelling& cell, const Spot& spot) {
  note(cell.kind == Kind::boolean ? first_boolean_ : first_number_, spot);
  if (use_.type || first_boolean_.empty() || first_number_.empty()) return;
  fail("{} is not a number, as {} is; choose --columns of one kind, or pass --dtype to read it as 0 or 1",
       first_boolean_, first_number_);
}

void Values::add_missing(const Spot& spot) {
  note(first_missing_, spot);
  ++missing_;
  add_real(std::numeric_limits<double>::quiet_NaN(), spot);
}

void Values::add_as_integer_type(const Spelling& cell, const Spot& spot, DType type) {
  if (!cell.is_number()) fail("{} is missing, and --dtype {} has no NaN", spot.describe(), name(type));
  const auto [lowest, highest] = limits_of(type);
  std::optional<std::int64_t> integer = parse_as<std::int64_t>(cell.plain);
  if (cell.kind == Kind::real) {  // 3.0 or 1e6. Below 2^52, an inexact one is rounded to a fraction.
    const double real = parse_rounding_to_odd(cell.plain);
    if (std::abs(real) < 0x1p52 && real == std::trunc(real)) integer = static_cast<std::int64_t>(real);
  }
  if (integer && *integer >= lowest && std::cmp_less_equal(*integer, highest)) return words_.push(*integer);
  if (const auto large = parse_as<std::uint64_t>(cell.plain); large && *large <= highest)
    return words_.push(*large);
  fail("{} does not fit --dtype {}", spot.describe(), name(type));
}

void Values::add_integer(const std::string& digits, const Spot& spot) {
  const auto as_signed = parse_as<std::int64_t>(digits);
  const auto as_unsigned = parse_as<std::uint64_t>(digits);
  const double real = as_signed ? static_cast<double>(*as_signed) : read_real(digits);
  const bool negative = digits.starts_with('-');
  if (negative && real == 0) return add_real(-0.0, spot);  // which only a float can be
  if (first_inexact_.empty() && std::abs(real) >= max_safe_integer && !equals_integer(real, digits)) {
    first_inexact_ = spot.describe();
    if (as_doubles_) fail_inexact(first_inexact_, first_double_);
  }
  const bool fits = as_signed ? !negative || !has_unsigned_ : as_unsigned && !has_negative_;
  if (!fits) turn_to_doubles(spot);
  if (as_doubles_) return words_.push(std::bit_cast<std::uint64_t>(real));
  has_negative_ |= negative;
  has_unsigned_ |= !as_signed;
  words_.push(as_signed ? static_cast<std::uint64_t>(*as_signed) : as_unsigned.value_or(0));
}

void Values::add_real(double real, const Spot& spot) {
  turn_to_doubles(spot);
  has_real_ = true;
  words_.push(std::bit_cast<std::uint64_t>(real));
}

void Values::add_complex(std::string_view text, const Spot& spot) {
  const ComplexText parts = split_complex(text).value_or(ComplexText{});
  Words& imaginary = imaginary_ ? *imaginary_ : imaginary_.emplace();
  while (imaginary.size() < words_.size()) imaginary.push(0);
  imaginary.push(std::bit_cast<std::uint64_t>(read_real(parts.imaginary)));
  add_real(read_real(parts.real), spot);
}

void Values::turn_to_doubles(const Spot& cause) {
  if (std::exchange(as_doubles_, true)) return;
  first_double_ = cause.describe();
  if (!first_inexact_.empty()) fail_inexact(first_inexact_, first_double_);
  for (std::size_t index = 0; index < words_.block_count(); ++index) {
    for (std::uint64_t& word : words_.block(index)) {
      word = std::bit_cast<std::uint64_t>(
          has_unsigned_ ? static_cast<double>(word) : static_cast<double>(static_cast<std::int64_t>(word)));
    }
  }
}

// It refuses whatever would be the first of its kind.
Values::Intake Values::open() {
  const std::span room = words_.room();
  Intake intake = {
      .next = room.data(), .end = room.data() + room.size(), .as_doubles = as_doubles_, .narrow = narrow_};
  if (first_number_.empty()) return intake;
  intake.takes_reals = has_real_;
  if (as_doubles_) {
    intake.lowest = -max_safe_integer;
    intake.highest = max_safe_integer;
  } else if (use_.type) {
    const auto [lowest, highest] = limits_of(*use_.type);
    intake.lowest = lowest;
    intake.highest = static_cast<std::int64_t>(std::min<std::uint64_t>(highest, max_int64));
  } else {
    intake.highest = first_inexact_.empty() ? max_safe_integer : max_int64;
    intake.lowest = has_negative_ ? -intake.highest : 0;
  }
  return intake;
}

DType Values::type() const {
  // The norm of complex numbers is real, so a real type may be asked of them.
  if (imaginary_) return narrow_ ? DType::complex64 : DType::complex128;
  if (use_.type) return *use_.type;
  if (as_doubles_ || words_.size() == 0) return DType::float64;
  if (!first_boolean_.empty()) return DType::boolean;
  return has_unsigned_ ? DType::uint64 : DType::int64;
}

AnyBuffer Values::finish(const Dims& shape, std::span<const std::size_t> places, Warnings& warnings) {
  if (missing_ > 0 && use_.nan != NanHandling::skipped) {
    warnings.push_back(formatted("{} is missing, and reads as NaN{}; {}", first_missing_,
                                 missing_ > 1 ? formatted(" ({} cells in all)", missing_) : "",
                                 use_.nan == NanHandling::could_be_skipped
                                     ? "--skip-nan leaves NaNs out"
                                     : "only reduce and scan have --skip-nan"));
  }
  if (!use_.type && as_doubles_ && !has_real_) {
    warnings.push_back(
        formatted("{} makes the table float64, since no 64-bit integer type holds it with the "
                  "others; --dtype float64 confirms that",
                  first_double_));
  }
  AnyBuffer array = allocate_on_host(type(), shape);
  pack(words_, imaginary_ ? &*imaginary_ : nullptr, places, array);
  return array;
}

}  // namespace treefold::cli
