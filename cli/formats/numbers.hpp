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

// Reads what `append_number` writes, as a value meant for `type`. Integers stay exact. Whether the type can
// hold the value is left to the library.
std::optional<Scalar> parse_number(std::string_view text, DType type);

}  // namespace treefold::cli
