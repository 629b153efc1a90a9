// Open files, pipes and terminals.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace treefold::check {

// Throws std::runtime_error with `what` and the system's reason.
[[noreturn]] void fail_with_errno(const std::string& what);

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  // -1 if it is closed, which poll passes over.
  int number() const { return number_; }
  bool is_open() const { return number_ >= 0; }

 private:
  int number_;
};

// Children do not inherit it.
Descriptor open_file(const std::string& path, int flags);

// A way to or from a child. Our end never blocks.
struct Conduit {
  Descriptor ours;
  Descriptor theirs;
  bool is_terminal = false;
};

// Each is a terminal if `model` is one, since programs buffer and prompt differently there. Else it is a
// pipe.
Conduit conduit_from_child(int model);
Conduit conduit_to_child(int model);

// What one read gives, which is empty if nothing is there yet. No value at the end, or on an error.
std::optional<std::string> read_some(int descriptor);

// False, with errno set, if it fails.
bool write_all(int descriptor, std::string_view text);

// Whether it understands escape sequences.
bool is_capable_terminal(int descriptor);

}  // namespace treefold::check
