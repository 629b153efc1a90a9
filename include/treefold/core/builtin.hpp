// Which arithmetic stands behind each built-in operator, for each type.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "treefold/core/op.hpp"
#include "treefold/core/statistics.hpp"

namespace treefold::detail {

// The operators of a family share their kernels, and each family is compiled in a file of its own. The last
// four are sums with sources of their own, and the recurrence.
enum class Family : std::uint8_t {
  sum,
  product,
  extremum,
  arg_extremum,
  truth,
  norm,
  log_sum_exp,
  dot,
  deviation,
  counted,
  recurrence,
};

// On bool, arithmetic and comparison are logic.
constexpr Op lowered(Op op, DType out) {
  if (out != DType::boolean) return op;
  return op == Op::sum || op == Op::max || op == Op::any ? Op::any : Op::all;
}

constexpr Family family_of(Op op) {
  if (op == Op::sum || op == Op::mean || op == Op::count) return Family::sum;
  if (op == Op::prod) return Family::product;
  if (compares(op)) return finds_position(op) ? Family::arg_extremum : Family::extremum;
  if (takes_two_passes(op)) return Family::deviation;
  if (op == Op::norm) return Family::norm;
  return op == Op::logsumexp ? Family::log_sum_exp : Family::truth;
}

// The type that a call's elements are converted to.
constexpr DType working_dtype(Op op, DType in, DType out) {
  if (op == Op::count) out = result_dtype(Op::mean, in);
  const DType type = finds_position(op) ? in : out;
  if (measures(op) && category(in) == Category::complex)
    return out == DType::float64 ? DType::complex128 : DType::complex64;
  if (type == DType::boolean && !finds_position(op)) return type;
  if (category(type) <= Category::integer) return size_of(type) == 8 ? DType::uint64 : DType::uint32;
  return size_of(type) == 2 ? DType::float32 : type;
}

// The operator `op` of this family on the working type T. It may have no neutral element.
template <Family family, class T>
TREEFOLD_INLINE auto make_operator(Op op, bool signed_integers) {
  if constexpr (family == Family::sum) {
    return Sum<T>{};
  } else if constexpr (family == Family::product) {
    return Product<T>{};
  } else if constexpr (family == Family::truth) {
    return Truth{op == Op::all ? 1U : 0U};
  } else if constexpr (family == Family::norm) {
    return Norm<T>{};
  } else if constexpr (family == Family::log_sum_exp) {
    return LogSumExp<T>{};
  } else {
    const bool least = op == Op::min || op == Op::argmin;
    const auto extremum = Extremum<T>::make(least ? Extreme::least : Extreme::greatest, signed_integers);
    if constexpr (family == Family::extremum) {
      return extremum;
    } else {
      return ArgExtremum<T>{extremum};
    }
  }
}

// The operator as the kernels need it.
template <class Operator>
auto with_neutral(const Operator& op) {
  if constexpr (HasNeutral<Operator>) {
    return op;
  } else {
    return WithNeutral<Operator>{op};
  }
}

template <class T>
inline constexpr T lowest_integer = std::numeric_limits<T>::lowest();
template <class T>
inline constexpr T highest_integer = std::numeric_limits<T>::max();

// The result of no elements, as a Value, where results are of type T.
template <class Value, class T>
TREEFOLD_INLINE Value identity_of(Op op) {
  const bool least = op == Op::min || op == Op::argmin;
  if (!least && op != Op::max && op != Op::argmax && op != Op::logsumexp)
    return convert<Value>(op == Op::prod || op == Op::all ? 1 : 0);
  if constexpr (std::is_integral_v<T>) {
    return convert<Value>(least ? +highest_integer<T> : +lowest_integer<T>);
  } else {
    return convert<Value>(least ? +infinity<float> : -infinity<float>);
  }
}

}  // namespace treefold::detail
