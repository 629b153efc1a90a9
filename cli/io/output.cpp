#include "io/output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <system_error>
#include <utility>

#include "status.hpp"

namespace treefold::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(std::errc reason) { throw std::system_error(std::make_error_code(reason)); }

// The end of a chain of links, which need not exist. There is none for /dev/stdout and its kind: they stand
// for an open descriptor, which would not follow a rename.
std::optional<fs::path> follow_links(fs::path path) {
  while (fs::is_symlink(path)) {
    const fs::path folder = fs::canonical(fs::absolute(path).parent_path());
    if (folder.native().starts_with("/proc/")) return std::nullopt;
    path = folder / fs::read_symlink(path);
  }
  return path;
}

// Runs `work`, and names the output in any failure.
template <class Work>
void writing(const std::string& path, const Work& work) {
  try {
    work();
  } catch (const std::system_error& error) {
    fail("cannot write {}: {}", path == "-" ? "standard output" : path, error.code().message());
  }
}

}  // namespace

Output::Output(std::string path) : path_(std::move(path)) {
  writing(path_, [&] { check(); });
}

void Output::check() {
  if (path_ == "-") {
    if ((checked(fcntl(STDOUT_FILENO, F_GETFL)) & O_ACCMODE) == O_RDONLY)
      refuse(std::errc::bad_file_descriptor);
    return;
  }
  const fs::file_status status = fs::status(path_);  // throws on a loop of links
  if (fs::is_directory(status) || !fs::path(path_).has_filename()) refuse(std::errc::is_a_directory);
  // Opening a FIFO would wait for its reader, which may itself be waiting for us to read the input.
  if (fs::exists(status)) checked(access(path_.c_str(), W_OK));
  if (!fs::exists(status) || fs::is_regular_file(status)) file_ = follow_links(path_);
  if (file_) {
    temporary_path_ = temporary_path_for(*file_);
    // The real one is made only when there is something to write, so that a kill before then leaves nothing.
    const TemporaryFile trial(temporary_path_, *file_);
  }
}

bool Output::is_terminal() const {
  if (path_ == "-") return isatty(STDOUT_FILENO) == 1;
  if (std::error_code ignored; !fs::is_character_file(path_, ignored)) return false;
  const int device = open(path_.c_str(), O_WRONLY | O_NOCTTY | O_NONBLOCK);
  return device >= 0 && isatty(Descriptor(device).number()) == 1;
}

bool Output::is_pipe() const {
  std::error_code ignored;
  return fs::is_fifo(path_ == "-" ? "/dev/stdout" : path_, ignored);
}

OpenOutput::OpenOutput(const Output& output) : path_(output.path_) {
  writing(path_, [&] {
    if (output.file_) {
      temporary_.emplace(output.temporary_path_, *output.file_);
    } else {
      other_.emplace(path_ == "-" ? dup(STDOUT_FILENO) : open(path_.c_str(), O_WRONLY | O_APPEND));
    }
  });
}

OpenOutput::OpenOutput(std::string path, const fs::path& temporary_path) : path_(std::move(path)) {
  if (std::error_code ignored; !fs::exists(temporary_path, ignored))
    fail("cannot write {}: its folder is not shared with the rank that creates it", path_);
  writing(path_, [&] {
    other_.emplace(open(temporary_path.c_str(), O_WRONLY));
    must_sync_ = fs::exists(path_);  // as the owner will, whose call may not reach this machine's cache
  });
}

const Descriptor& OpenOutput::descriptor() const {
  return temporary_ ? temporary_->file() : other_.value();  // NOLINT(bugprone-unchecked-optional-access)
}

void OpenOutput::write(std::string_view bytes) const {
  writing(path_, [&] { descriptor().write(bytes); });
}

void OpenOutput::write_at(std::uint64_t offset, std::string_view bytes) const {
  writing(path_, [&] { descriptor().write_at(offset, bytes); });
}

void OpenOutput::reserve(std::uint64_t size) const {
  writing(path_, [&] { descriptor().reserve(size); });
}

void OpenOutput::commit() {
  writing(path_, [&] {
    if (must_sync_) checked(fsync(descriptor().number()));
    if (temporary_) temporary_->commit();
    if (other_) other_->close();
  });
}

void print(std::string_view text) {
  OpenOutput output(Output("-"));
  output.write(text);
  output.commit();
}

void tell(std::string_view message) { std::fputs(formatted("treefold: {}\n", message).c_str(), stderr); }

}  // namespace treefold::cli
