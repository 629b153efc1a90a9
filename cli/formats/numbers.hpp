// Single numbers, to and from text.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "treefold/treefold.hpp"

namespace treefold::cli {

// Appends the shortest text that reads back to the same value of that type: 0.1, -0, inf, nan, 1-2j, true.
void append_number(std::string& text, DType type, const void* element);

// The whole of `text` as a T, if it is one and in range. It may start with a plus sign.
template <class T>
std::optional<T> parse_as(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value{};
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, value);
  if (parsed.ec != std::errc{} || parsed.ptr != end) return std::nullopt;
  return value;
}

// Reads what `append_number` writes, as a value meant for `type`. Integers stay exact. Whether the type can
// hold the value is left to the library.
std::optional<Scalar> parse_number(std::string_view text, DType type);

}  // namespace treefold::cli
