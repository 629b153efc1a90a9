// Where results go.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "io/descriptor.hpp"

namespace treefold::cli {

class Output {
 public:
  // "-" is standard output. Throws if the path cannot be written, and leaves no trace of having tried.
  explicit Output(std::string path);

  // Takes what `produce` gives to its sink. A file appears whole or not at all; a pipe or a device gets the
  // bytes as they come.
  void write(const std::function<void(const Sink&)>& produce) const;

 private:
  void check();
  [[noreturn]] void report(const std::system_error& error) const;

  std::string path_;
  std::optional<std::filesystem::path> file_;  // the regular file to create or replace, past any links
};

// Writes to standard output at once, and throws if that fails.
void print(std::string_view text);

// Writes a line to standard error, after the program's name.
void tell(std::string_view message);

}  // namespace treefold::cli
