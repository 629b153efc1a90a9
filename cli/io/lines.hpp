// The lines of a text file, however it was saved: ended by LF, CRLF or CR, with or without a byte order mark.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/encoding.hpp"
#include "io/input.hpp"

namespace treefold::cli {

inline constexpr std::size_t max_line_bytes = 1 << 26;

// Goes by a file's first bytes.
bool is_text(std::string_view start);

// UTF-16, UTF-32 and a named encoding come out as UTF-8. Other bytes are left as they are, for `as_utf8`.
class Lines {
 public:
  explicit Lines(Input& input, const std::optional<std::string>& encoding = std::nullopt);

  // A longer line is an error. The limit starts at `max_line_bytes`.
  void limit_length(std::size_t bytes) { limit_ = bytes; }

  // Without its ending, and valid until the next call.
  std::optional<std::string_view> next();

  // The next lines, left to be read: whole ones, each ended by LF, and fewer than `bytes` bytes of them only
  // at the end of the file. Valid until a call that has to read more.
  std::string_view ahead(std::size_t bytes = 1);
  // Moves past the first `bytes` bytes of those, in which `lines` lines end.
  void skip(std::size_t bytes, std::int64_t lines) {
    start_ += bytes;
    number_ += lines;
  }

  // Of the last line that was returned or skipped, from 1.
  [[nodiscard]] std::int64_t number() const { return number_; }

 private:
  void read_more();
  bool append_chunk();
  void unify_endings(std::size_t from);
  void check_length(std::size_t start, std::size_t end) const;
  [[nodiscard]] std::int64_t number_at(std::size_t position) const;

  Input& input_;
  std::string encoding_;
  std::unique_ptr<Decoder> decoder_;  // null if the bytes are left as they are
  std::string undecoded_;
  std::string buffer_;
  std::size_t start_ = 0;  // of the next line
  std::size_t end_ = 0;    // of the whole lines
  std::size_t limit_ = max_line_bytes;
  std::int64_t number_ = 0;
  bool after_cr_ = false;
  bool ended_ = false;
};

}  // namespace treefold::cli
