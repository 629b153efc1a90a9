// fmt::format, with its engine compiled once. Header-only, it would add seconds to every file's build.
#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

namespace treefold::cli {

std::string format_erased(fmt::string_view pattern, fmt::format_args parts);

template <class... Parts>
std::string formatted(fmt::format_string<const Parts&...> pattern, const Parts&... parts) {
  return format_erased(pattern, fmt::make_format_args(parts...));
}

// A file's text as a message may quote it: a damaged file must not send control codes, or pages of text, to
// the terminal.
std::string printable(std::string_view text);

// "1 cell", "2 cells".
std::string counted(std::size_t count, std::string_view noun);

// Of ASCII's letters only.
std::string lower_case(std::string_view text);

}  // namespace treefold::cli
