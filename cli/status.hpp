// How the program ends.
#pragma once

#include <stdexcept>

#include "formatted.hpp"

namespace treefold::cli {

enum class Status { done = 0, different = 1, failed = 2, not_fully_checked = 3 };

// `main` prints the message and exits with Status::failed.
template <class... Parts>
[[noreturn]] void fail(fmt::format_string<const Parts&...> message, const Parts&... parts) {
  throw std::runtime_error(formatted(message, parts...));
}

}  // namespace treefold::cli
