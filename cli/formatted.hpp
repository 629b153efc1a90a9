// fmt::format, with its engine compiled once. Header-only, it would add seconds to every file's build.
#pragma once

#include <string>

#include <fmt/format.h>

namespace treefold::cli {

std::string format_erased(fmt::string_view pattern, fmt::format_args parts);

template <class... Parts>
std::string formatted(fmt::format_string<const Parts&...> pattern, const Parts&... parts) {
  return format_erased(pattern, fmt::make_format_args(parts...));
}

}  // namespace treefold::cli
