#include "io/interruption.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <csignal>
#include <tuple>

#include "io/descriptor.hpp"

namespace treefold::cli {
namespace {

constexpr int most_columns = 254;

// Static, since a handler may still be reading the name on another thread while the file is being destroyed.
std::array<char, PATH_MAX> doomed_path;
std::atomic<bool> is_doomed = false;
std::atomic<bool> is_dying = false;
std::atomic<int> drawn_columns = 0;

extern "C" void tidy_and_die(int signal_number) {
  is_dying = true;
  tidy_up();
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

void catch_signals() {
  for (const int signal_number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU}) {
    struct sigaction current = {};
    checked(sigaction(signal_number, nullptr, &current));
    if (current.sa_handler != SIG_IGN) std::signal(signal_number, tidy_and_die);
  }
}

}  // namespace

void remove_if_interrupted(const std::string& path) {
  // Another thread has taken a signal. This one would find the file gone, and report that as the failure.
  while (is_dying) pause();
  is_doomed = false;
  if (path.empty()) return;
  doomed_path[path.copy(doomed_path.data(), doomed_path.size() - 1)] = '\0';
  is_doomed = true;
  catch_signals();
}

void blank_line_if_interrupted(int columns) {
  if (drawn_columns.exchange(columns) == 0 && columns > 0) catch_signals();
}

void blank_line(int columns) {
  if (columns <= 0) return;
  const auto length = static_cast<std::size_t>(std::min(columns, most_columns)) + 2;
  std::array<char, most_columns + 2> line;
  line.fill(' ');
  line[0] = line[length - 1] = '\r';
  std::ignore = write(STDERR_FILENO, line.data(), length);
}

void tidy_up() {
  if (is_doomed) unlink(doomed_path.data());
  blank_line(drawn_columns);
}

}  // namespace treefold::cli
