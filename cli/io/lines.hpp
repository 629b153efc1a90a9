// The lines of a text file, however it was saved: ended by LF, CRLF or CR, with or without a byte order mark.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/input.hpp"

namespace treefold::cli {

// Goes by a file's first bytes.
bool is_text(std::string_view start);

// For formats that are written in ASCII. Of UTF-16, any other character comes out as '?'.
class Lines {
 public:
  explicit Lines(Input& input);

  // Without its ending, and valid until the next call. Throws if the line is longer than 1 MiB.
  std::optional<std::string_view> next();

  // Of the line last returned, from 1.
  [[nodiscard]] std::int64_t number() const { return number_; }

 private:
  bool read_more();

  Input& input_;
  std::optional<std::endian> utf16_;
  std::string buffer_;
  std::size_t start_ = 0;  // of the next line
  std::int64_t number_ = 0;
  bool after_cr_ = false;
};

}  // namespace treefold::cli
