#include "formatted.hpp"

#include <algorithm>

namespace treefold::cli {

std::string format_erased(fmt::string_view pattern, fmt::format_args parts) {
  return fmt::vformat(pattern, parts);
}

std::string printable(std::string_view text) {
  std::string shown(text.substr(0, 40));
  std::ranges::replace_if(shown, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return shown.size() < text.size() ? shown + "..." : shown;
}

}  // namespace treefold::cli
