#include "command/system/interruption.hpp"

#include <atomic>
#include <csignal>

namespace treefold::check {
namespace {

constexpr int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

std::atomic<int> received = 0;

void note_signal(int number) { received = number; }

// A signal that is ignored, as under nohup, stays so. Without SA_RESTART, a write that is blocked returns.
void handle_with(void (*handler)(int)) {
  for (const int number : ending_signals) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action = {};
    action.sa_handler = handler;
    sigaction(number, &action, nullptr);
  }
}

}  // namespace

InterruptionGuard::InterruptionGuard() {
  std::signal(SIGCHLD, SIG_DFL);  // if our parent left it ignored, children's exit statuses would be lost
  handle_with(note_signal);
}

InterruptionGuard::~InterruptionGuard() {
  handle_with(SIG_DFL);
  if (is_interrupted()) std::raise(received);
}

bool is_interrupted() { return received != 0; }

void throw_if_interrupted() {
  if (is_interrupted()) throw Interrupted();
}

}  // namespace treefold::check
