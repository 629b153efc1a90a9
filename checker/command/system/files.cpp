#include "command/system/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "command/system/descriptor.hpp"

namespace treefold::check {

namespace fs = std::filesystem;

bool is_file(const std::string& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

bool is_folder(const std::string& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

std::string real_path(const std::string& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
  return real.empty() ? path : real.string();
}

std::string folder_of(const std::string& path) {
  const fs::path folder = fs::path(path).parent_path();
  return folder.empty() ? "." : folder.string();
}

std::string base_name(const std::string& path) { return fs::path(path).filename(); }

std::string extension_of(const std::string& path) { return fs::path(path).extension(); }

Words names_in(const std::string& folder) {
  Words names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
    names.push_back(entry->path().filename());
  std::sort(names.begin(), names.end());
  return names;
}

std::string find_program(const std::string& name) {
  if (contains(name, "/")) return is_file(name) ? name : "";
  const char* folders = std::getenv("PATH");
  for (const std::string& folder : split(folders ? folders : "/usr/bin:/bin", ':')) {
    std::string path = fs::path(folder.empty() ? "." : folder) / name;
    if (is_file(path) && access(path.c_str(), X_OK) == 0) return path;
  }
  return "";
}

std::string read_file(const std::string& path) {
  const Descriptor file = open_file(path, O_RDONLY);
  std::string text;
  while (const auto piece = read_some(file.number())) text += *piece;
  return text;
}

void write_file(const std::string& path, std::string_view text) {
  const Descriptor file = open_file(path, O_WRONLY | O_CREAT | O_TRUNC);
  if (!write_all(file.number(), text)) fail_with_errno("cannot write '" + path + "'");
}

void make_folders(const std::string& path) { fs::create_directories(path); }

void make_link(const std::string& target, const std::string& link) { fs::create_symlink(target, link); }

bool is_tame(std::string_view path) {
  constexpr std::string_view tame = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./+-";
  return !path.starts_with('-') && path.find_first_not_of(tame) == path.npos;
}

ScratchFolder::ScratchFolder() {
  const char* wanted = std::getenv("TMPDIR");
  for (const char* parent : {wanted && *wanted ? wanted : "/tmp", "/tmp", "/var/tmp"}) {
    path_ = real_path(parent) + "/treefold-check-XXXXXX";
    if (is_tame(path_) && mkdtemp(path_.data())) return;
  }
  fail_with_errno("cannot make a temporary folder in TMPDIR, /tmp or /var/tmp");
}

ScratchFolder::~ScratchFolder() {
  // A compiler that Ctrl-C has reached too may be removing its own files meanwhile.
  constexpr int attempts = 10;
  for (int attempt = 0; attempt < attempts && is_folder(path_); ++attempt) {
    std::error_code error;
    fs::remove_all(path_, error);
  }
}

}  // namespace treefold::check
