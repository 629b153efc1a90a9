// Files and their paths.
#pragma once

#include <string>
#include <string_view>

#include "command/words.hpp"

namespace treefold::check {

bool is_file(const std::string& path);
bool is_folder(const std::string& path);

// Absolute, and without links or "..". The path need not exist.
std::string real_path(const std::string& path);
// "." for a bare name.
std::string folder_of(const std::string& path);
std::string base_name(const std::string& path);
// With its dot, or empty.
std::string extension_of(const std::string& path);
// Sorted; none if the folder cannot be read.
Words names_in(const std::string& folder);

// As a shell would find it. Empty if it is not there.
std::string find_program(const std::string& name);

// These throw std::runtime_error.
std::string read_file(const std::string& path);
void write_file(const std::string& path, std::string_view text);
void make_folders(const std::string& path);
void make_link(const std::string& target, const std::string& link);

// Whether it has only characters that mean nothing to a shell, to nvcc or in PTX.
bool is_tame(std::string_view path);

// A private folder with a tame path, which is removed with all that is in it.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

}  // namespace treefold::check
