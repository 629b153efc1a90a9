#include "checks/types.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "treefold/core/convert.hpp"
#include "treefold/core/float_mode.hpp"
#include "treefold/core/message.hpp"
#include "treefold/op_names.hpp"

namespace treefold::detail {
namespace {

void check_types(std::string_view call, Op op, DType in, DType out) {
  if (gives(op, in, out)) return;
  if ((compares(op) || op == Op::logsumexp) &&
      (category(in) == Category::complex || category(out) == Category::complex)) {
    fail(ErrorKind::type, call, ": ", op, " does not take ", category(in) == Category::complex ? in : out,
         ", since complex numbers have no order");
  }
  if (has_one_result_type(op))
    fail(ErrorKind::type, call, ": ", op, " gives ", result_dtype(op, in), ", but out is ", out);
  std::string wanted =
      join(measures(op) ? real_part(in) : in, measures(op) ? " or a wider real one" : " or a wider one");
  if (needs_floats(op) && category(in) <= Category::integer)
    wanted = join("a float, such as ", result_dtype(op, in));
  fail(ErrorKind::type, call, ": ", op, " of ", in, " cannot give ", out, "; the result type must be ",
       wanted);
}

// The same number as a 64-bit integer, if it is a whole one in range.
std::optional<Scalar> as_integer(const Scalar& real) {
  if (category(real.dtype()) <= Category::integer) return real;
  const auto value = value_as<double>(real);
  if (value != std::trunc(value) || value < -0x1p63 || value >= 0x1p64) return std::nullopt;
  return value < 0 ? Scalar(static_cast<std::int64_t>(value)) : Scalar(static_cast<std::uint64_t>(value));
}

struct IntegerRange {
  std::int64_t lowest;
  std::uint64_t highest;
};

IntegerRange range_of(DType type) {
  return visit_dtype(type, []<class T>(Tag<T>) -> IntegerRange {
    if constexpr (std::is_integral_v<T>)
      return {std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()};
    return {};
  });
}

}  // namespace

std::string text_of(const Scalar& number) {
  if (is_signed_integer(number.dtype())) return join(value_as<std::int64_t>(number));
  if (category(number.dtype()) <= Category::integer) return join(value_as<std::uint64_t>(number));
  if (category(number.dtype()) == Category::complex) {
    const auto [real, imag] = value_as<Complex<double>>(number);
    return join(text_of(real), std::signbit(imag) ? "" : "+", text_of(imag), "j");
  }
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value_as<double>(number)).ptr};
}

void check_operator(std::string_view call, Op op, const JobOptions& options) {
  if (op > last_op) fail(ErrorKind::value, call, ": op has the unknown value ", static_cast<int>(op));
  if (options.initial && !takes_initial(op))
    fail(ErrorKind::value, call, ": ", op, " takes no initial value");
  if (options.ddof == 0) return;
  if (!takes_two_passes(op))
    fail(ErrorKind::value, call, ": ddof is ", text_of(options.ddof), ", but only var and std take one");
  if (!(options.ddof > 0))
    fail(ErrorKind::value, call, ": ddof is ", text_of(options.ddof), ", but must be 0 or more");
}

Scalar checked_number(std::string_view call, std::string_view argument, const Scalar& number, DType type) {
  if (category(number.dtype()) == Category::complex && category(type) != Category::complex)
    fail(ErrorKind::type, call, ": ", argument, " is ", number.dtype(), ", which ", type, " cannot hold");
  if (category(type) > Category::integer) return number;
  const StandardFloatMode mode;
  const IntegerRange range = range_of(type);
  if (const auto whole = as_integer(number)) {
    const bool negative = is_signed_integer(whole->dtype()) && value_as<std::int64_t>(*whole) < 0;
    if (negative ? value_as<std::int64_t>(*whole) >= range.lowest
                 : value_as<std::uint64_t>(*whole) <= range.highest) {
      return *whole;
    }
  }
  fail(ErrorKind::value, call, ": ", argument, " is ", text_of(number), ", but ", type,
       " holds whole numbers from ", range.lowest, " to ", range.highest);
}

Scalar converted_number(std::string_view call, std::string_view argument, const Scalar& number, DType type) {
  const Scalar checked = checked_number(call, argument, number, type);
  return visit_dtype(type, [&]<class T>(Tag<T>) { return Scalar(canonical(value_as<T>(checked))); });
}

void check_has_scan(std::string_view call, Op op) {
  if (!has_scan(op)) fail(ErrorKind::value, call, ": ", op, " has no scan; use ", op_names(has_scan));
}

void check_exclusive(std::string_view call, bool exclusive, bool has_start) {
  if (exclusive && !has_start)
    fail(ErrorKind::value, call,
         ": an exclusive scan needs an initial value, or an operator with identity()");
}

void check_factor_type(std::string_view call, std::string_view argument, DType type, DType out) {
  if (out != DType::boolean && widens(type, out)) return;
  fail(ErrorKind::type, call, ": ", argument, " is ", type, ", which cannot give ", out,
       "; the result type must be a number as wide as both inputs");
}

Job checked_job(std::string_view call, Op op, DType in, DType out, const JobOptions& options) {
  check_operator(call, op, options);
  check_types(call, op, in, out);
  Job job = {family_of(lowered(op, out)), lowered(op, out), nullptr, in, nullptr, out};
  job.asked = op;
  job.skip_nan = options.skip_nan && category(in) > Category::integer;
  if (options.initial)
    job.initial = checked_number(call, "initial", *options.initial, finds_position(op) ? in : out);
  if (averages(op) || op == Op::count) {
    job.average = {op == Op::std ? Averaging::root_of_quotient : Averaging::quotient, 0, options.ddof};
    if (op == Op::count) job.average.how = Averaging::divisor;
    if (job.skip_nan) job.family = Family::counted;
  }
  return job;
}

}  // namespace treefold::detail
