// File descriptors whose every failure is thrown, with the system's reason.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stop_token>
#include <string_view>

namespace treefold::cli {

// Takes the next piece of some output.
using Sink = std::function<void(std::string_view bytes)>;

// Returns `result`, or throws errno if it is negative, as system calls signal failure.
int checked(int result);

class Descriptor {
 public:
  // Takes over what `open` or `dup` returned. Throws errno if that failed.
  explicit Descriptor(int number) : number_(checked(number)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  // Both return less than `size` only at the end of the file. `stop` ends a wait for a pipe, with an error.
  std::size_t read(char* destination, std::size_t size, const std::stop_token& stop = {}) const;
  std::size_t read_at(std::uint64_t offset, char* destination, std::size_t size) const;
  void write(std::string_view bytes) const;
  void write_at(std::uint64_t offset, std::string_view bytes) const;
  // Sets a file's size and, where the file system can, claims the space, so that a full disk shows at once.
  void reserve(std::uint64_t size) const;
  // Some file systems report a failed write only here.
  void close();

 private:
  int number_;
};

}  // namespace treefold::cli
