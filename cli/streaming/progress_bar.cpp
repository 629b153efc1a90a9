#include "streaming/progress_bar.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <string>

#include "formatted.hpp"
#include "io/interruption.hpp"
#include "streaming/tuning.hpp"

namespace treefold::cli {
namespace {

constexpr int widest_line = 79;
constexpr int narrowest_bar = 10;

// The last column stays empty, since some terminals move to the next line when it is written.
int usable_columns() {
  winsize size = {};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? std::min(size.ws_col - 1, widest_line) : widest_line;
}

// A job in the background would draw over whatever is being typed.
bool is_in_background() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

std::string time_left(double seconds) {
  constexpr double longest = 100 * 3600;
  if (!(seconds < longest)) return "--:--";
  const long whole = std::lround(seconds);
  if (whole < 3600) return formatted("{:2}:{:02}", whole / 60, whole % 60);
  return formatted("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

// " 42% [########            ]  1234 MB/s  0:07 left", in exactly that many columns.
std::string line_for(double done_bytes, double total_bytes, double seconds, int columns) {
  const double part = std::min(done_bytes / total_bytes, 1.0);
  std::string line = formatted("{:3}%", static_cast<int>(100 * part));
  const std::string pace =
      formatted(" {:5.0f} MB/s {} left", done_bytes / seconds / 1e6, time_left(seconds * (1 - part) / part));
  if (const int width = columns - static_cast<int>(line.size() + pace.size()) - 3; width >= narrowest_bar)
    line += formatted(" [{:{}}]", std::string(static_cast<std::size_t>(part * width), '#'), width);
  if (std::ssize(line) + std::ssize(pace) <= columns) line += pace;
  line.resize(static_cast<std::size_t>(columns), ' ');
  return line;
}

}  // namespace

ProgressBar::ProgressBar(double total_bytes, bool wanted) : total_bytes_(total_bytes) {
  if (wanted && isatty(STDERR_FILENO) == 1)
    thread_ = std::jthread([this](const std::stop_token& stop) { draw_until(stop); });
}

void ProgressBar::draw_until(const std::stop_token& stop) const {
  const auto start = std::chrono::steady_clock::now();
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any alarm_clock;
  const auto stopped = [&] { return stop.stop_requested(); };
  int columns = 0;
  for (auto pause = tuning::progress_delay; !alarm_clock.wait_for(lock, stop, pause, stopped);
       pause = tuning::progress_interval) {
    columns = is_in_background() ? 0 : usable_columns();
    blank_line_if_interrupted(columns);
    if (columns == 0) continue;
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    const std::string line = line_for(static_cast<double>(done_bytes_), total_bytes_, spent.count(), columns);
    std::fputs(('\r' + line).c_str(), stderr);
  }
  blank_line(columns);
  blank_line_if_interrupted(0);
}

}  // namespace treefold::cli
