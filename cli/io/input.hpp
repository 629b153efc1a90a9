// A file or a pipe, read from start to end. A file can also be read at any place.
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
  std::size_t read(void* destination, std::size_t size, const std::stop_token& stop = {});

  // The bytes left, which a pipe cannot tell.
  [[nodiscard]] std::optional<std::uint64_t> remaining() const;

  // Only where `remaining` can tell: where the next byte lies, and a read that any thread may make.
  [[nodiscard]] std::uint64_t position() const;
  std::size_t read_at(std::uint64_t offset, char* destination, std::size_t size) const {
    return file_.read_at(offset, destination, size);
  }

  // Whether the system has it in memory, going by a few places in it. False if it will not say.
  [[nodiscard]] bool is_cached() const;

  // Asks for a pipe to hold more, so that its two ends wake each other less often.
  void widen_pipe() const;

 private:
  Descriptor file_;
  std::string peeked_;
};

}  // namespace treefold::cli
