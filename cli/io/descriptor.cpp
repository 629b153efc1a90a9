#include "io/descriptor.hpp"

#include <fcntl.h>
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

// Repeats `call(done)` until it has moved `size` bytes, or moves none.
template <class Call>
std::size_t transfer_all(pollfd readiness, std::size_t size, const Call& call) {
  std::size_t done = 0;
  while (done < size) {
    const std::size_t count = transfer(readiness, [&] { return call(done); });
    if (count == 0) break;
    done += count;
  }
  return done;
}

void await(pollfd readiness, const std::stop_token& stop) {
  constexpr int patience_in_milliseconds = 100;
  while (!stop.stop_requested()) {
    const int ready = poll(&readiness, 1, patience_in_milliseconds);
    if (ready > 0) return;
    if (errno != EINTR) checked(ready);
  }
  throw std::system_error(std::make_error_code(std::errc::operation_canceled));
}

void check_all_written(std::size_t written, std::string_view bytes) {
  if (written < bytes.size()) throw std::system_error(std::make_error_code(std::errc::no_space_on_device));
}

}  // namespace

int checked(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

std::size_t Descriptor::read(char* destination, std::size_t size, const std::stop_token& stop) const {
  const pollfd readable = {number_, POLLIN, 0};
  return transfer_all(readable, size, [&](std::size_t done) {
    if (stop.stop_possible()) await(readable, stop);
    return ::read(number_, destination + done, size - done);
  });
}

std::size_t Descriptor::read_at(std::uint64_t offset, char* destination, std::size_t size) const {
  return transfer_all({number_, POLLIN, 0}, size, [&](std::size_t done) {
    return pread(number_, destination + done, size - done, static_cast<off_t>(offset + done));
  });
}

void Descriptor::write(std::string_view bytes) const {
  const auto call = [&](std::size_t done) {
    return ::write(number_, bytes.data() + done, bytes.size() - done);
  };
  check_all_written(transfer_all({number_, POLLOUT, 0}, bytes.size(), call), bytes);
}

void Descriptor::write_at(std::uint64_t offset, std::string_view bytes) const {
  const auto call = [&](std::size_t done) {
    return pwrite(number_, bytes.data() + done, bytes.size() - done, static_cast<off_t>(offset + done));
  };
  check_all_written(transfer_all({number_, POLLOUT, 0}, bytes.size(), call), bytes);
}

void Descriptor::reserve(std::uint64_t size) const {
  // Not posix_fallocate: where the file system has no such call, that writes to every block.
  while (fallocate(number_, 0, 0, static_cast<off_t>(size)) != 0) {
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) checked(-1);
    if (errno != EINTR) break;
  }
  checked(ftruncate(number_, static_cast<off_t>(size)));
}

void Descriptor::close() { checked(::close(std::exchange(number_, -1))); }

}  // namespace treefold::cli
