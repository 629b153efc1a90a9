// How the program ends.
#pragma once

#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace treefold::cli {

enum class Status { done = 0, different = 1, failed = 2 };

// `main` prints the message and exits with Status::failed.
template <class... Parts>
[[noreturn]] void fail(fmt::format_string<Parts...> message, Parts&&... parts) {
  throw std::runtime_error(fmt::format(message, std::forward<Parts>(parts)...));
}

}  // namespace treefold::cli
