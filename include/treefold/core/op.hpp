// The built-in operators as callers name them, and their result types.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include "treefold/core/dtype.hpp"

namespace treefold {

// An operator chosen at run time.
enum class Op : std::uint8_t { sum, prod, min, max, any, all, argmin, argmax };

// An operator chosen at compile time, which lets a call deduce its result type.
template <Op which>
struct OpTag {
  constexpr operator Op() const { return which; }
};

inline constexpr OpTag<Op::sum> sum;
inline constexpr OpTag<Op::prod> prod;
inline constexpr OpTag<Op::min> min;
inline constexpr OpTag<Op::max> max;
inline constexpr OpTag<Op::any> any;
inline constexpr OpTag<Op::all> all;
inline constexpr OpTag<Op::argmin> argmin;
inline constexpr OpTag<Op::argmax> argmax;

std::string_view name(Op op);
std::optional<Op> parse_op(std::string_view text);

// The type that NumPy would give.
constexpr DType result_dtype(Op op, DType input) {
  if (op == Op::any || op == Op::all) return DType::boolean;
  if (op == Op::argmin || op == Op::argmax) return DType::int64;
  if (op == Op::min || op == Op::max || detail::category(input) > detail::Category::integer) return input;
  return input == DType::boolean || detail::is_signed_integer(input) ? DType::int64 : DType::uint64;
}

template <Op op, Element T>
using Result =
    std::conditional_t<result_dtype(op, dtype_of<T>) == dtype_of<T>, std::remove_cv_t<T>,
                       std::conditional_t<result_dtype(op, dtype_of<T>) == DType::boolean, bool,
                                          std::conditional_t<result_dtype(op, dtype_of<T>) == DType::int64,
                                                             std::int64_t, std::uint64_t>>>;

}  // namespace treefold
