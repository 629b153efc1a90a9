// A file that takes its final name only when it is complete.
#pragma once

#include <filesystem>

#include "io/descriptor.hpp"

namespace treefold::cli {

// It lies beside its target, and is removed on destruction or on a signal that ends the process.
// Only one may exist at a time.
class TemporaryFile {
 public:
  explicit TemporaryFile(const std::filesystem::path& target);
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const Descriptor& file() const { return file_; }
  // Renames it to the target. If that exists, its permissions and, where allowed, its owner carry over.
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path path_;
  Descriptor file_;
};

}  // namespace treefold::cli
