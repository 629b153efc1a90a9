#include "command/run/input.hpp"

#include <unistd.h>

namespace treefold::check {
namespace {

constexpr char control_d = 4;

// Reading its terminal would stop a job in the background, though the program may never want any input.
bool is_in_background() {
  const pid_t foreground = tcgetpgrp(STDIN_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

}  // namespace

Input::Input(Runs runs)
    : file_start_(isatty(STDIN_FILENO) ? -1 : lseek(STDIN_FILENO, 0, SEEK_CUR)),
      is_recorded_(runs == Runs::several && file_start_ < 0) {}

int Input::begin_run() {
  if (file_start_ >= 0) lseek(STDIN_FILENO, file_start_, SEEK_SET);
  if (!is_recorded_) return STDIN_FILENO;
  // We keep the program's end open too, so that a write after its exit raises no SIGPIPE.
  conduit_ = conduit_to_child(STDIN_FILENO);
  forwarded_ = 0;
  return conduit_.theirs.number();
}

pollfd Input::wanted() const {
  if (!conduit_.ours.is_open()) return {-1, 0, 0};
  if (forwarded_ < record_.size() || has_ended_) return {conduit_.ours.number(), POLLOUT, 0};
  return {is_in_background() ? -1 : STDIN_FILENO, POLLIN, 0};
}

void Input::forward() {
  pollfd ready = wanted();
  if (poll(&ready, 1, 0) <= 0) return;
  if (forwarded_ < record_.size()) {
    const ssize_t count = write(ready.fd, record_.data() + forwarded_, record_.size() - forwarded_);
    if (count > 0) forwarded_ += count;
  } else if (has_ended_) {
    conduit_.ours = Descriptor();
  } else if (const auto piece = read_some(STDIN_FILENO)) {
    record_ += *piece;
    if (conduit_.is_terminal && !piece->empty() && !piece->ends_with('\n')) record_ += control_d;
  } else if (conduit_.is_terminal && isatty(STDIN_FILENO)) {
    record_ += control_d;  // after which a terminal may be read again
  } else {
    has_ended_ = true;
  }
}

}  // namespace treefold::check
