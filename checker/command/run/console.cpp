#include "command/run/console.hpp"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command/system/descriptor.hpp"

namespace treefold::check {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds silence_at_first{2000};
constexpr std::chrono::milliseconds between_rewrites{200};
constexpr std::chrono::milliseconds between_plain_lines{15'000};

bool are_one_file(int first, int second) {
  struct stat one{}, other{};
  return fstat(first, &one) == 0 && fstat(second, &other) == 0 && one.st_dev == other.st_dev &&
         one.st_ino == other.st_ino;
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Console::Console(int output) : output_(output), is_merged_(are_one_file(output, STDERR_FILENO)) {}

Console::~Console() {
  erase_progress();
  if (output_is_mid_line_) write_output("\n");
  if (errors_are_mid_line_) write_errors("\n");
}

void Console::write_output(std::string_view text) {
  if (text.empty()) return;
  erase_progress();
  write_all(output_, text);
  (is_merged_ ? errors_are_mid_line_ : output_is_mid_line_) = !text.ends_with('\n');
}

void Console::write_errors(std::string_view text) {
  if (text.empty()) return;
  erase_progress();
  write_all(STDERR_FILENO, text);
  errors_are_mid_line_ = !text.ends_with('\n');
}

void Console::begin_run() { next_progress_ = Clock::now() + silence_at_first; }

void Console::show_progress(const std::string& text) {
  if (Clock::now() < next_progress_) return;
  const std::string line = "treefold check: " + text;
  if (!is_capable_terminal(STDERR_FILENO)) {
    write_errors((errors_are_mid_line_ ? "\n" : "") + line + "\n");
    next_progress_ = Clock::now() + between_plain_lines;
  } else if (!errors_are_mid_line_) {  // a prompt must stay
    write_all(STDERR_FILENO, "\r" + line.substr(0, terminal_width() - 1) + "\033[K");
    shows_progress_ = true;
    next_progress_ = Clock::now() + between_rewrites;
  }
}

void Console::erase_progress() {
  // Unlike write_all, this also works after an interruption.
  constexpr std::string_view erasure = "\r\033[K";
  if (shows_progress_ && write(STDERR_FILENO, erasure.data(), erasure.size()) > 0) shows_progress_ = false;
}

}  // namespace treefold::check
