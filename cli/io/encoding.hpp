// Bytes to UTF-8, through iconv.
#pragma once

#include <iconv.h>

#include <optional>
#include <string>
#include <string_view>

namespace treefold::cli {

// Goes by a file's first four bytes. None for ASCII and its extensions, which need no decoding to be split.
std::optional<std::string> wide_encoding(std::string_view start);

class Decoder {
 public:
  // Takes iconv's name for an encoding, and throws if there is no such.
  explicit Decoder(const std::string& encoding);
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder();

  // Appends the whole characters of `bytes` to `text`, and leaves the rest. False if it met an invalid one.
  bool decode(std::string_view& bytes, std::string& text);

 private:
  iconv_t converter_;
};

// `text` itself if that is UTF-8. If not, it is taken for Windows-1252, which has all of Latin-1's letters.
std::string as_utf8(std::string_view text);

}  // namespace treefold::cli
