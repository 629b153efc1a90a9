#include "io/lines.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "status.hpp"

namespace treefold::cli {
namespace {

constexpr std::size_t chunk_bytes = 1 << 16;
constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

}  // namespace

bool is_text(std::string_view start) {
  const auto is_control = [](unsigned char byte) { return byte < ' ' && (byte < '\t' || byte > '\r'); };
  if (start.ends_with('\x1a')) start.remove_suffix(1);  // the end of a file, to DOS
  return wide_encoding(start) || std::ranges::none_of(start, is_control);
}

Lines::Lines(Input& input, const std::optional<std::string>& encoding)
    : input_(input), encoding_(encoding.value_or(wide_encoding(input.peek(4)).value_or(""))) {
  if (!encoding_.empty()) decoder_ = std::make_unique<Decoder>(encoding_);
  if (ahead().starts_with(utf8_mark)) start_ = utf8_mark.size();
}

std::optional<std::string_view> Lines::next() {
  const std::string_view text = ahead();
  if (text.empty()) return std::nullopt;
  const std::size_t length = text.find('\n');
  check_length(start_, start_ + length);
  skip(length + 1, 1);
  return text.substr(0, length);
}

std::string_view Lines::ahead(std::size_t bytes) {
  while (end_ - start_ < bytes && !ended_) read_more();
  return {buffer_.data() + start_, end_ - start_};
}

// Drops the lines that are done with.
void Lines::read_more() {
  buffer_.erase(0, start_);
  end_ -= std::exchange(start_, 0);
  const std::size_t held = buffer_.size();
  ended_ = !append_chunk();
  unify_endings(held);
  if (ended_ && !buffer_.empty() && !buffer_.ends_with('\n')) buffer_ += '\n';

  const std::size_t first_ending = buffer_.find('\n', held);
  check_length(end_, std::min(first_ending, buffer_.size()));
  if (first_ending != buffer_.npos) end_ = buffer_.rfind('\n') + 1;
}

// False if it was the last.
bool Lines::append_chunk() {
  std::string& bytes = decoder_ ? undecoded_ : buffer_;
  const std::size_t held = bytes.size();
  bytes.resize(held + chunk_bytes);
  bytes.resize(held + input_.read(&bytes[held], chunk_bytes));
  const bool full = bytes.size() == held + chunk_bytes;
  if (!decoder_) return full;

  std::string_view rest = undecoded_;
  if (const std::size_t decoded = buffer_.size(); !decoder_->decode(rest, buffer_)) {
    unify_endings(decoded);
    fail("line {}: the text is not valid {}", number_at(buffer_.size()), encoding_);
  }
  if (!full && !rest.empty()) fail("the file is truncated: it ends inside a {} character", encoding_);
  undecoded_.erase(0, undecoded_.size() - rest.size());
  return full;
}

// Turns CRLF and CR into LF.
void Lines::unify_endings(std::size_t from) {
  std::size_t kept = from;
  for (std::string_view rest = std::string_view(buffer_).substr(from); !rest.empty();) {
    if (after_cr_ && rest[0] == '\n') rest.remove_prefix(1);
    const std::size_t length = std::min(rest.find('\r'), rest.size());
    std::memmove(&buffer_[kept], rest.data(), length);
    kept += length;
    after_cr_ = length < rest.size();
    if (!after_cr_) break;
    buffer_[kept++] = '\n';
    rest.remove_prefix(length + 1);
  }
  buffer_.resize(kept);
}

void Lines::check_length(std::size_t start, std::size_t end) const {
  if (end - start > limit_) fail("line {}: longer than the limit of {} bytes", number_at(start), limit_);
}

std::int64_t Lines::number_at(std::size_t position) const {
  return number_ + 1 + std::count(buffer_.data() + start_, buffer_.data() + position, '\n');
}

}  // namespace treefold::cli
