#include "io/input.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

namespace treefold::cli {

Input::Input(const std::string& path)
    : file_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY)) {}

std::string_view Input::peek(std::size_t size) {
  if (const std::size_t held = peeked_.size(); held < size) {
    peeked_.resize(size);
    peeked_.resize(held + file_.read(peeked_.data() + held, size - held));
  }
  return std::string_view(peeked_).substr(0, size);
}

std::size_t Input::read(void* destination, std::size_t size, const std::stop_token& stop) {
  auto* bytes = static_cast<char*>(destination);
  const std::size_t held = peeked_.copy(bytes, size);
  peeked_.erase(0, held);
  return held + file_.read(bytes + held, size - held, stop);
}

std::optional<std::uint64_t> Input::remaining() const {
  struct stat status = {};
  checked(fstat(file_.number(), &status));
  const off_t position = lseek(file_.number(), 0, SEEK_CUR);
  if (!S_ISREG(status.st_mode) || position < 0 || position > status.st_size) return std::nullopt;
  return static_cast<std::uint64_t>(status.st_size - position) + peeked_.size();
}

std::uint64_t Input::position() const {
  const off_t position = lseek(file_.number(), 0, SEEK_CUR);
  if (position < 0) checked(-1);
  return static_cast<std::uint64_t>(position) - peeked_.size();
}

bool Input::is_cached() const {
  const auto left = remaining();
  if (!left) return false;
  constexpr int parts = 4;
  for (int part = 1; part < parts; ++part) {
    char byte = 0;
    const iovec room = {&byte, 1};
    if (preadv2(file_.number(), &room, 1, static_cast<off_t>(position() + *left / parts * part),
                RWF_NOWAIT) != 1)
      return false;
  }
  return true;
}

void Input::widen_pipe() const {
  constexpr int usual_limit = 1 << 20;
  fcntl(file_.number(), F_SETPIPE_SZ, usual_limit);  // a refusal costs only speed
}

}  // namespace treefold::cli
