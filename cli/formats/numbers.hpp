// Single numbers, to and from text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "treefold/treefold.hpp"

namespace treefold::cli {

// Appends the shortest text that reads back to the same value of that type: 0.1, -0, inf, nan, 1-2j, true.
void append_number(std::string& text, DType type, const void* element);

// The whole of `text` as a T, if it is one and in range. It may start with a plus sign.
// T is int, int64_t, uint64_t or double.
template <class T>
std::optional<T> parse_as(std::string_view text);

// The nearest double, which may be zero or infinity. Fortran's 1.0D+00 counts too.
std::optional<double> parse_real(std::string_view text);

// Takes what `parse_real` does. If no double equals it, this gives the neighbour whose last bit is 1, so that
// rounding that to a narrower type is as good as rounding once.
double parse_rounding_to_odd(std::string_view text);

// Whether `real` lies halfway between two numbers of `narrow`, which is float16, bfloat16 or float32. Only
// then can rounding text to a double first change the result.
bool is_tie(double real, DType narrow);

// Whether `real` is exactly the integer that a sign and `digits` spell. It must not be zero.
bool equals_integer(double real, std::string_view digits);

struct ComplexText {
  std::string_view real;
  std::string_view imaginary;
};

// As Python writes them: 2j, 1-2j, (1e-3+2j). The parts are not checked.
std::optional<ComplexText> split_complex(std::string_view text);

// Reads what `append_number` writes, as a value meant for `type`. Integers stay exact. Whether the type can
// hold the value is left to the library.
std::optional<Scalar> parse_number(std::string_view text, DType type);

}  // namespace treefold::cli
