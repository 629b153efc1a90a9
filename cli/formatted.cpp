#include "formatted.hpp"

#include <algorithm>

#include "io/encoding.hpp"

namespace treefold::cli {
namespace {

constexpr int max_shown_characters = 40;

// Control codes, and what is invisible or changes the direction of writing. UTF-8 sorts as code points do.
bool is_unsafe(std::string_view character) {
  const auto is_within = [&](std::string_view first, std::string_view last) {
    return character >= first && character <= last;
  };
  return character < " " || is_within("\x7f", "\xc2\x9f") || is_within("\u200b", "\u200f") ||
         is_within("\u2028", "\u2029") || (character > "\u2029" && character < "\u202f") ||
         is_within("\u2060", "\u206f") || character == "\ufeff" || character > "\U0010ffff";
}

}  // namespace

std::string format_erased(fmt::string_view pattern, fmt::format_args parts) {
  return fmt::vformat(pattern, parts);
}

std::string printable(std::string_view text) {
  const std::string decoded = as_utf8(text);
  const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
  std::string shown;
  auto start = decoded.begin();
  for (int count = 0; count < max_shown_characters && start != decoded.end(); ++count) {
    const std::string_view character(start, std::find_if(start + 1, decoded.end(), starts_character));
    shown += is_unsafe(character) ? "?" : character;
    start += static_cast<std::ptrdiff_t>(character.size());
  }
  return start == decoded.end() ? shown : shown + "...";
}

std::string counted(std::size_t count, std::string_view noun) {
  return formatted("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

}  // namespace treefold::cli
