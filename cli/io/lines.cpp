#include "io/lines.hpp"

#include <algorithm>
#include <utility>

#include "status.hpp"

namespace treefold::cli {
namespace {

constexpr std::size_t chunk_bytes = 1 << 16;
constexpr std::size_t max_line_bytes = 1 << 20;
constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

std::optional<std::endian> utf16_order(std::string_view start) {
  if (start.starts_with("\xff\xfe")) return std::endian::little;
  if (start.starts_with("\xfe\xff")) return std::endian::big;
  return std::nullopt;
}

// In place. Returns the new size.
std::size_t narrow_to_ascii(char* bytes, std::size_t size, std::endian order) {
  if (size % 2 != 0) fail("the file is truncated: it ends inside a UTF-16 character");
  const std::size_t low = order == std::endian::little ? 0 : 1;
  for (std::size_t i = 0; i < size; i += 2) {
    const bool is_ascii = bytes[i + 1 - low] == 0 && static_cast<unsigned char>(bytes[i + low]) < 0x80;
    bytes[i / 2] = is_ascii ? bytes[i + low] : '?';
  }
  return size / 2;
}

}  // namespace

bool is_text(std::string_view start) {
  const auto is_control = [](unsigned char byte) { return byte < ' ' && (byte < '\t' || byte > '\r'); };
  return utf16_order(start) || std::ranges::none_of(start, is_control);
}

Lines::Lines(Input& input) : input_(input), utf16_(utf16_order(input.peek(2))) {
  const bool marked = utf16_ || input.peek(utf8_mark.size()) == utf8_mark;
  read_more();
  if (marked) start_ = utf16_ ? 1 : utf8_mark.size();
}

std::optional<std::string_view> Lines::next() {
  if (start_ == buffer_.size() && !read_more()) return std::nullopt;
  if (std::exchange(after_cr_, false) && buffer_[start_] == '\n') {
    ++start_;
    return next();
  }
  ++number_;
  std::size_t length = 0;
  do {
    const std::string_view rest = std::string_view(buffer_).substr(start_);
    while (length < rest.size() && rest[length] != '\n' && rest[length] != '\r') ++length;
    if (length > max_line_bytes) fail("line {}: longer than the limit of {} bytes", number_, max_line_bytes);
    if (length < rest.size()) {
      after_cr_ = rest[length] == '\r';
      start_ += length + 1;
      return rest.substr(0, length);
    }
  } while (read_more());
  return std::string_view(buffer_).substr(std::exchange(start_, buffer_.size()));
}

// Drops the lines that are done with. False at the end of the file.
bool Lines::read_more() {
  buffer_.erase(0, std::exchange(start_, 0));
  const std::size_t held = buffer_.size();
  buffer_.resize(held + chunk_bytes);
  std::size_t size = input_.read(&buffer_[held], chunk_bytes);
  if (utf16_) size = narrow_to_ascii(&buffer_[held], size, *utf16_);
  buffer_.resize(held + size);
  return size > 0;
}

}  // namespace treefold::cli
