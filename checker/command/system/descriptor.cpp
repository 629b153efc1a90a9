#include "command/system/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "command/system/interruption.hpp"

namespace treefold::check {
namespace {

// The real terminal echoes, edits lines and translates their ends, so this one does none of that again.
std::optional<Conduit> terminal_like(int model) {
  if (!isatty(model)) return std::nullopt;
  Descriptor ours(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK));
  if (!ours.is_open() || grantpt(ours.number()) != 0 || unlockpt(ours.number()) != 0) return std::nullopt;
  Descriptor theirs = open_file(ptsname(ours.number()), O_RDWR | O_NOCTTY);
  termios mode{};
  tcgetattr(theirs.number(), &mode);
  mode.c_iflag = 0;
  mode.c_oflag = 0;
  mode.c_lflag = ICANON;
  tcsetattr(theirs.number(), TCSANOW, &mode);
  winsize size{};
  if (ioctl(model, TIOCGWINSZ, &size) == 0) ioctl(theirs.number(), TIOCSWINSZ, &size);
  return Conduit{std::move(ours), std::move(theirs), true};
}

Conduit conduit_like(int model, int our_end) {
  if (auto terminal = terminal_like(model)) return std::move(*terminal);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) fail_with_errno("cannot make a pipe");
  fcntl(ends[our_end], F_SETFL, O_NONBLOCK);
  return {Descriptor(ends[our_end]), Descriptor(ends[1 - our_end])};
}

}  // namespace

void fail_with_errno(const std::string& what) {
  const int number = errno;
  throw std::runtime_error(what + ": " + std::strerror(number));
}

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

Descriptor open_file(const std::string& path, int flags) {
  Descriptor file(open(path.c_str(), flags | O_CLOEXEC, 0600));
  if (!file.is_open()) fail_with_errno("cannot open '" + path + "'");
  return file;
}

Conduit conduit_from_child(int model) { return conduit_like(model, 0); }
Conduit conduit_to_child(int model) { return conduit_like(model, 1); }

std::optional<std::string> read_some(int descriptor) {
  char buffer[1 << 16];
  const ssize_t count = read(descriptor, buffer, sizeof buffer);
  if (count > 0) return std::string(buffer, count);
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return "";
  return std::nullopt;
}

bool write_all(int descriptor, std::string_view text) {
  while (!text.empty() && !is_interrupted()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count >= 0) {
      text.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd room{descriptor, POLLOUT, 0};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      break;
    }
  }
  return text.empty();
}

bool is_capable_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) && kind && std::string_view(kind) != "dumb";
}

}  // namespace treefold::check
