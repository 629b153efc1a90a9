// A file that takes its final name only when it is complete.
#pragma once

#include <filesystem>

#include "io/descriptor.hpp"

namespace treefold::cli {

// A hidden name beside `target`, drawn at random.
std::filesystem::path temporary_path_for(const std::filesystem::path& target);

// It is removed on destruction or on a signal that ends the process. Only one may exist at a time.
class TemporaryFile {
 public:
  TemporaryFile(std::filesystem::path path, std::filesystem::path target);
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  [[nodiscard]] const Descriptor& file() const { return file_; }
  // Renames it to the target. If that exists, its permissions and, where allowed, its owner carry over.
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path path_;
  Descriptor file_;
};

}  // namespace treefold::cli
