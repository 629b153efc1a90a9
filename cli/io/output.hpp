// Where results go.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "io/descriptor.hpp"
#include "io/temporary_file.hpp"

namespace treefold::cli {

class Output {
 public:
  // "-" is standard output. Throws if the path cannot be written, and leaves no trace of having tried.
  explicit Output(std::string path);

  [[nodiscard]] bool is_file() const { return file_.has_value(); }
  [[nodiscard]] bool is_terminal() const;
  [[nodiscard]] bool is_pipe() const;
  // Where a file will lie until it is complete. Empty for anything else.
  [[nodiscard]] std::filesystem::path temporary_path() const {
    return file_ ? absolute(temporary_path_) : "";
  }

 private:
  friend class OpenOutput;
  void check();

  std::string path_;
  std::optional<std::filesystem::path> file_;  // the regular file to create or replace, past any links
  std::filesystem::path temporary_path_;
};

// A file appears whole on `commit`, or not at all. A pipe or a device gets the bytes as they come.
class OpenOutput {
 public:
  explicit OpenOutput(const Output& output);
  // Helps to fill the file that another process has opened for `path`, and will commit after this one.
  OpenOutput(std::string path, const std::filesystem::path& temporary_path);

  void write(std::string_view bytes) const;
  void commit();

  // These are only for a file.
  void write_at(std::uint64_t offset, std::string_view bytes) const;
  void reserve(std::uint64_t size) const;

 private:
  [[nodiscard]] const Descriptor& descriptor() const;

  std::string path_;
  std::optional<TemporaryFile> temporary_;
  std::optional<Descriptor> other_;
  bool must_sync_ = false;
};

// Writes to standard output at once, and throws if that fails.
void print(std::string_view text);

// Writes a line to standard error, after the program's name.
void tell(std::string_view message);

}  // namespace treefold::cli
