// Builds error messages from mixed parts.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include "treefold/core/dims.hpp"
#include "treefold/core/error.hpp"
#include "treefold/core/op.hpp"

namespace treefold::detail {

inline void append(std::string& text, std::string_view part) { text += part; }
inline void append(std::string& text, const Dims& part) { text += to_string(part); }
inline void append(std::string& text, DType part) { text += name(part); }
inline void append(std::string& text, Op part) { text += name(part); }
void append(std::string& text, std::integral auto part) { text += std::to_string(part); }

template <class... Parts>
std::string join(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

template <class... Parts>
[[noreturn]] void fail(ErrorKind kind, const Parts&... parts) {
  throw Error(kind, join(parts...));
}

}  // namespace treefold::detail
