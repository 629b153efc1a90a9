// How the program ends.
#pragma once

#include <new>
#include <stdexcept>
#include <string>

#include "formatted.hpp"

namespace treefold::cli {

enum class Status { done = 0, different = 1, failed = 2, not_fully_checked = 3 };

// `main` prints the message and exits with Status::failed.
template <class... Parts>
[[noreturn]] void fail(fmt::format_string<const Parts&...> message, const Parts&... parts) {
  throw std::runtime_error(formatted(message, parts...));
}

inline std::string message_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
}

}  // namespace treefold::cli
