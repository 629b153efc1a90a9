#include "io/encoding.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>

#include "status.hpp"

namespace treefold::cli {

std::optional<std::string> wide_encoding(std::string_view start) {
  using namespace std::string_view_literals;
  if (start.starts_with("\xff\xfe\0\0"sv)) return "UTF-32LE";
  if (start.starts_with("\0\0\xfe\xff"sv)) return "UTF-32BE";
  if (start.starts_with("\xff\xfe")) return "UTF-16LE";
  if (start.starts_with("\xfe\xff")) return "UTF-16BE";
  // With no mark, two ASCII characters give it away.
  const auto is_ascii_at = [&](std::size_t low) { return start[low] >= '\t' && start[low ^ 1] == 0; };
  if (start.size() >= 4 && is_ascii_at(0) && is_ascii_at(2)) return "UTF-16LE";
  if (start.size() >= 4 && is_ascii_at(1) && is_ascii_at(3)) return "UTF-16BE";
  return std::nullopt;
}

Decoder::Decoder(const std::string& encoding) : converter_(iconv_open("UTF-8", encoding.c_str())) {
  if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
    std::string shown = encoding;  // not `printable`, which needs a decoder itself
    std::erase_if(shown, [](char letter) { return letter < ' ' || letter > '~'; });
    fail("the encoding '{}' is unknown here; iconv -l lists those that are known", shown);
  }
}

Decoder::~Decoder() { iconv_close(converter_); }

bool Decoder::decode(std::string_view& bytes, std::string& text) {
  std::array<char, 1 << 15> piece;
  while (!bytes.empty()) {
    char* in = const_cast<char*>(bytes.data());
    char* out = piece.data();
    std::size_t in_left = bytes.size();
    std::size_t out_left = piece.size();
    const bool stopped = iconv(converter_, &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1);
    const int reason = errno;
    text.append(piece.data(), out);
    bytes.remove_prefix(bytes.size() - in_left);
    if (stopped && reason != E2BIG) return reason == EINVAL;
  }
  return true;
}

std::string as_utf8(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return std::string(text);
  thread_local Decoder utf8("UTF-8");
  std::string decoded;
  if (std::string_view rest = text; utf8.decode(rest, decoded) && rest.empty()) return decoded;
  thread_local Decoder western("WINDOWS-1252");
  decoded.clear();
  for (; !western.decode(text, decoded); text.remove_prefix(1)) decoded += '?';  // five bytes mean nothing
  return decoded;
}

}  // namespace treefold::cli
