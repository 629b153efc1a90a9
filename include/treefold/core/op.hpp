// The built-in operators as callers name them, and their result types.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include "treefold/core/dtype.hpp"

namespace treefold {

// An operator chosen at run time.
enum class Op : std::uint8_t {
  sum,
  prod,
  min,
  max,
  any,
  all,
  argmin,
  argmax,
  mean,
  var,
  std,
  norm,
  logsumexp,
  count,
};

// An operator chosen at compile time, which lets a call deduce its result type.
template <Op which>
struct OpTag {
  constexpr operator Op() const { return which; }
};

TREEFOLD_CONSTANT OpTag<Op::sum> sum;
TREEFOLD_CONSTANT OpTag<Op::prod> prod;
TREEFOLD_CONSTANT OpTag<Op::min> min;
TREEFOLD_CONSTANT OpTag<Op::max> max;
TREEFOLD_CONSTANT OpTag<Op::any> any;
TREEFOLD_CONSTANT OpTag<Op::all> all;
TREEFOLD_CONSTANT OpTag<Op::argmin> argmin;
TREEFOLD_CONSTANT OpTag<Op::argmax> argmax;
TREEFOLD_CONSTANT OpTag<Op::mean> mean;
TREEFOLD_CONSTANT OpTag<Op::var> var;
TREEFOLD_CONSTANT OpTag<Op::std> std;
TREEFOLD_CONSTANT OpTag<Op::norm> norm;
TREEFOLD_CONSTANT OpTag<Op::logsumexp> logsumexp;
TREEFOLD_CONSTANT OpTag<Op::logsumexp> logcumsumexp;  // as its scan is usually called
TREEFOLD_CONSTANT OpTag<Op::count> count;

std::string_view name(Op op);
std::optional<Op> parse_op(std::string_view text);

namespace detail {

constexpr bool finds_position(Op op) { return op == Op::argmin || op == Op::argmax; }
constexpr bool compares(Op op) { return op == Op::min || op == Op::max || finds_position(op); }
constexpr bool takes_two_passes(Op op) { return op == Op::var || op == Op::std; }
constexpr bool averages(Op op) { return op == Op::mean || takes_two_passes(op); }
constexpr bool has_one_result_type(Op op) {
  return op == Op::any || op == Op::all || finds_position(op) || op == Op::count;
}
// These give a real number for complex elements.
constexpr bool measures(Op op) { return op == Op::norm || takes_two_passes(op); }
constexpr bool needs_floats(Op op) { return averages(op) || op == Op::norm || op == Op::logsumexp; }
constexpr bool takes_initial(Op op) { return !averages(op) && op != Op::norm && op != Op::count; }
constexpr bool has_scan(Op op) { return !finds_position(op) && takes_initial(op); }

}  // namespace detail

// The type that NumPy would give.
constexpr DType result_dtype(Op op, DType input) {
  if (op == Op::any || op == Op::all) return DType::boolean;
  if (detail::finds_position(op) || op == Op::count) return DType::int64;
  if (detail::measures(op)) input = detail::real_part(input);
  if (detail::compares(op) || detail::category(input) > detail::Category::integer) return input;
  if (detail::needs_floats(op)) return DType::float64;
  return input == DType::boolean || detail::is_signed_integer(input) ? DType::int64 : DType::uint64;
}

namespace detail {

// Whether `op` takes elements of type `in` to results of type `out`.
constexpr bool gives(Op op, DType in, DType out) {
  const bool complex = category(in) == Category::complex || category(out) == Category::complex;
  if (complex && (compares(op) || op == Op::logsumexp)) return false;
  if (has_one_result_type(op)) return out == result_dtype(op, in);
  if (measures(op)) return category(out) == Category::real && widens(real_part(in), out);
  return widens(in, out) && (!needs_floats(op) || category(out) >= Category::real);
}

template <class Operator>
inline constexpr bool is_op_tag = false;
template <Op op>
inline constexpr bool is_op_tag<OpTag<op>> = true;

// Anything that is passed as an operator and is not one of the library's.
template <class Operator>
concept Custom = !is_op_tag<Operator> && !std::is_same_v<Operator, Op>;

}  // namespace detail

template <Op op, Element T>
using Result = std::conditional_t<result_dtype(op, dtype_of<T>) == dtype_of<T>, std::remove_cv_t<T>,
                                  detail::TypeOf<result_dtype(op, dtype_of<T>)>>;

}  // namespace treefold
