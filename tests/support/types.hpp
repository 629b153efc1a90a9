// What the tests know about element types and operators, stated apart from the library's own tables.
#pragma once

#include <array>

#include "treefold/core/op.hpp"

namespace treefold::test {

using enum DType;

inline constexpr std::array every_type = {boolean,  int8,    int16,   int32,     int64,
                                          uint8,    uint16,  uint32,  uint64,    float16,
                                          bfloat16, float32, float64, complex64, complex128};
inline constexpr std::array real_types = {float16, bfloat16, float32, float64};
inline constexpr std::array key_types = {int8, int16, int32, int64, uint8, uint16, uint32, uint64};
inline constexpr std::array index_types = {int32, int64, uint32, uint64};
inline constexpr std::array every_op = {Op::sum, Op::prod,   Op::min,       Op::max,  Op::any,
                                        Op::all, Op::argmin, Op::argmax,    Op::mean, Op::var,
                                        Op::std, Op::norm,   Op::logsumexp, Op::count};

constexpr bool is_signed(DType type) { return type >= int8 && type <= int64; }
constexpr bool is_unsigned(DType type) { return type >= uint8 && type <= uint64; }
constexpr bool is_real(DType type) { return type >= float16 && type <= float64; }
constexpr bool is_complex(DType type) { return type >= complex64; }
constexpr bool is_inexact(DType type) { return type >= float16; }

constexpr bool is_arg(Op op) { return op == Op::argmin || op == Op::argmax; }
constexpr bool is_logical(Op op) { return op == Op::any || op == Op::all; }
constexpr bool needs_order(Op op) { return op == Op::min || op == Op::max || is_arg(op); }
constexpr bool is_spread(Op op) { return op == Op::var || op == Op::std; }
constexpr bool is_statistic(Op op) { return op >= Op::mean && op <= Op::logsumexp; }
constexpr bool takes_initial(Op op) { return op < Op::mean || op == Op::logsumexp; }
constexpr bool scans(Op op) { return takes_initial(op) && !is_arg(op); }

// The type of each half of a complex number, and any other type itself.
constexpr DType part_of(DType type) {
  if (type == complex64) return float32;
  return type == complex128 ? float64 : type;
}

// The type in which results of `type` accumulate.
constexpr DType accumulator_of(DType type) { return type == float16 || type == bfloat16 ? float32 : type; }

// Whether `op` takes elements of type `in` to results of type `out`.
bool accepts(Op op, DType in, DType out);

}  // namespace treefold::test
