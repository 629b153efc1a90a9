#include "checks/types.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "checks/views.hpp"
#include "message.hpp"
#include "treefold/core/convert.hpp"
#include "treefold/cpu/float_mode.hpp"

namespace treefold::detail {
namespace {

bool widens(DType from, DType to) {
  if (from == to) return true;
  if (category(from) > category(to)) return false;
  if (category(from) == Category::real && category(to) == Category::complex)
    return 2 * size_of(from) <= size_of(to);
  if (category(from) < category(to)) return true;
  return size_of(from) < size_of(to) && (is_signed_integer(to) || !is_signed_integer(from));
}

void check_types(std::string_view call, Op op, DType in, DType out) {
  if (compares(op) && (category(in) == Category::complex || category(out) == Category::complex)) {
    fail(ErrorKind::type, call, ": ", op, " does not take ", category(in) == Category::complex ? in : out,
         ", since complex numbers have no order");
  }
  if (op == Op::any || op == Op::all || finds_position(op)) {
    if (out != result_dtype(op, in))
      fail(ErrorKind::type, call, ": ", op, " gives ", result_dtype(op, in), ", but out is ", out);
  } else if (!widens(in, out)) {
    fail(ErrorKind::type, call, ": ", op, " of ", in, " cannot give ", out, "; the result type must be ", in,
         " or a wider one");
  }
}

template <class To>
To value_as(const Scalar& scalar) {
  To result{};
  visit_dtype(scalar.dtype(), [&]<class T>(Tag<T>) {
    if constexpr (convertible<T, To>) result = convert<To>(read(static_cast<const T*>(scalar.data())));
  });
  return result;
}

std::string text_of(const Scalar& real) {
  if (is_signed_integer(real.dtype())) return join(value_as<std::int64_t>(real));
  if (category(real.dtype()) <= Category::integer) return join(value_as<std::uint64_t>(real));
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value_as<double>(real)).ptr};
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

// Floats take any real initial value, rounded. Integers take only those that they hold exactly.
Scalar checked_initial(std::string_view call, const Scalar& initial, DType type) {
  if (category(initial.dtype()) == Category::complex && category(type) != Category::complex) {
    fail(ErrorKind::type, call, ": initial is ", initial.dtype(), ", which ", type, " cannot hold");
  }
  if (category(type) > Category::integer) return initial;
  const StandardFloatMode mode;
  const IntegerRange range = range_of(type);
  if (const auto whole = as_integer(initial)) {
    const bool negative = is_signed_integer(whole->dtype()) && value_as<std::int64_t>(*whole) < 0;
    if (negative ? value_as<std::int64_t>(*whole) >= range.lowest
                 : value_as<std::uint64_t>(*whole) <= range.highest) {
      return *whole;
    }
  }
  fail(ErrorKind::value, call, ": initial is ", text_of(initial), ", but ", type,
       " holds whole numbers from ", range.lowest, " to ", range.highest);
}

Scalar identity(Op op, DType type) {
  if (!compares(op)) return op == Op::prod || op == Op::all ? 1 : 0;
  const bool least = op == Op::min || op == Op::argmin;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (category(type) == Category::real) return least ? infinity : -infinity;
  return least ? Scalar(range_of(type).highest) : Scalar(range_of(type).lowest);
}

// On bool, arithmetic and comparison are logic.
Op lowered(Op op, DType out) {
  if (out != DType::boolean) return op;
  return op == Op::sum || op == Op::max || op == Op::any ? Op::any : Op::all;
}

}  // namespace

Job checked_job(std::string_view call, Op op, const AnyConstView& in, const AnyView& out,
                const std::optional<Scalar>& initial) {
  if (op > Op::argmax) fail(ErrorKind::value, call, ": op has the unknown value ", static_cast<int>(op));
  check_types(call, op, in.dtype, out.dtype);
  const DType value_type = finds_position(op) ? in.dtype : out.dtype;
  return {.op = lowered(op, out.dtype),
          .in = first_element(in),
          .in_type = in.dtype,
          .out = first_element(out),
          .out_type = out.dtype,
          .start = initial ? checked_initial(call, *initial, value_type) : identity(op, value_type),
          .has_initial = initial.has_value()};
}

}  // namespace treefold::detail
