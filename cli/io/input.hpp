// A file or a pipe, read once from start to end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/descriptor.hpp"

namespace treefold::cli {

class Input {
 public:
  // "-" is standard input.
  explicit Input(const std::string& path);

  // The next bytes, left to be read. Both give fewer than `size` only at the end.
  std::string_view peek(std::size_t size);
  std::size_t read(void* destination, std::size_t size);

  // The bytes left, which a pipe cannot tell.
  [[nodiscard]] std::optional<std::uint64_t> remaining() const;

 private:
  Descriptor file_;
  std::string peeked_;
};

}  // namespace treefold::cli
