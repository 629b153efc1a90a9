#include "io/output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <system_error>
#include <utility>

#include "io/temporary_file.hpp"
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

}  // namespace

Output::Output(std::string path) : path_(std::move(path)) {
  try {
    check();
  } catch (const std::system_error& error) {
    report(error);
  }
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
    // The real one is made only when the result is ready, so that a kill during the work leaves nothing.
    const TemporaryFile trial(*file_);
  }
}

void Output::write(const std::function<void(const Sink&)>& produce) const {
  try {
    if (file_) {
      TemporaryFile temporary(*file_);
      produce([&](std::string_view bytes) { temporary.write(bytes); });
      temporary.commit();
    } else {
      Descriptor stream(path_ == "-" ? dup(STDOUT_FILENO) : open(path_.c_str(), O_WRONLY | O_APPEND));
      produce([&](std::string_view bytes) { stream.write(bytes); });
      stream.close();
    }
  } catch (const std::system_error& error) {
    report(error);
  }
}

void Output::report(const std::system_error& error) const {
  fail("cannot write {}: {}", path_ == "-" ? "standard output" : path_, error.code().message());
}

void print(std::string_view text) {
  Output("-").write([&](const Sink& sink) { sink(text); });
}

void tell(std::string_view message) { std::fputs(formatted("treefold: {}\n", message).c_str(), stderr); }

}  // namespace treefold::cli
