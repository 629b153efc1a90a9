#include "io/descriptor.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace treefold::cli {
namespace {

// Repeats a read or a write that was interrupted, or that met a pipe which the parent left non-blocking.
template <class Call>
std::size_t transfer(pollfd readiness, const Call& call) {
  while (true) {
    if (const ssize_t count = call(); count >= 0) return static_cast<std::size_t>(count);
    if (errno != EAGAIN && errno != EINTR) throw std::system_error(errno, std::generic_category());
    poll(&readiness, 1, -1);
  }
}

}  // namespace

int checked(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

std::size_t Descriptor::read(char* destination, std::size_t size) const {
  std::size_t done = 0;
  while (done < size) {
    const std::size_t count =
        transfer({number_, POLLIN, 0}, [&] { return ::read(number_, destination + done, size - done); });
    if (count == 0) break;
    done += count;
  }
  return done;
}

void Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    bytes.remove_prefix(
        transfer({number_, POLLOUT, 0}, [&] { return ::write(number_, bytes.data(), bytes.size()); }));
  }
}

void Descriptor::close() { checked(::close(std::exchange(number_, -1))); }

}  // namespace treefold::cli
