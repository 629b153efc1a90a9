#include "command/output/characters.hpp"

#include "report/text.hpp"

namespace treefold::check {
namespace {

bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

struct Character {
  std::string_view bytes;
  char32_t number;  // the byte itself, if it is not valid
  bool is_valid;
};

Character first_character(std::string_view text) {
  const unsigned char lead = text[0];
  const Character one_byte{text.substr(0, 1), lead, lead < 0x80};
  const std::size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc0 || lead > 0xf4 || text.size() < length) return one_byte;
  char32_t number = lead & (0x7f >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if (!is_continuation(byte)) return one_byte;
    number = number << 6 | (byte & 0x3f);
  }
  const char32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  if (number < least || number > 0x10ffff || (number >= 0xd800 && number < 0xe000)) return one_byte;
  return {text.substr(0, length), number, true};
}

// With those that reverse the direction of writing.
bool is_control(char32_t number) {
  return number < 0x20 || (number >= 0x7f && number < 0xa0) || (number >= 0x202a && number <= 0x202e) ||
         (number >= 0x2066 && number <= 0x2069);
}

std::string hex_digits(char32_t number, std::size_t count) {
  const std::string digits = hex(number).substr(2);
  return std::string(count - digits.size(), '0') + digits;
}

}  // namespace

std::string harmless(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto [bytes, number, is_valid] = first_character(text);
    text.remove_prefix(bytes.size());
    if (is_valid && (number == '\t' || !is_control(number))) {
      shown += bytes;
    } else {
      for (const unsigned char byte : bytes) shown += "\\x" + hex_digits(byte, 2);
    }
  }
  return shown;
}

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const auto [bytes, number, is_valid] = first_character(text);
    text.remove_prefix(bytes.size());
    if (number == '\n') {
      quoted += "\\n";
    } else if (!is_valid || is_control(number)) {
      quoted += "\\u" + hex_digits(is_valid ? number : 0xdc00 + number, 4);
    } else {
      quoted += join(number == '"' || number == '\\' ? "\\" : "", bytes);
    }
  }
  return quoted + '"';
}

std::string shortened(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  std::size_t head_end = most * 3 / 4, tail_start = text.size() - most / 4;
  while (head_end > 0 && is_continuation(text[head_end])) --head_end;
  while (tail_start < text.size() && is_continuation(text[tail_start])) ++tail_start;
  return join(text.substr(0, head_end), " ... ", text.substr(tail_start));
}

std::string rounded(std::int64_t number) {
  constexpr std::int64_t million = 1'000'000, billion = 1000 * million;
  if (number < million) return join(number);
  const std::int64_t tenths = number / ((number < billion ? million : billion) / 10);
  return join(tenths / 10, ".", tenths % 10, number < billion ? " million" : " billion");
}

}  // namespace treefold::check
