// A line on standard error that shows how far a long run has come. It is gone when the run ends, however it
// does.
#pragma once

#include <atomic>
#include <cstdint>
#include <thread>

namespace treefold::cli {

class ProgressBar {
 public:
  // It shows only if `wanted`, and if standard error is a terminal.
  ProgressBar(double total_bytes, bool wanted);

  void advance(std::int64_t bytes) { done_bytes_ += bytes; }

 private:
  void draw_until(const std::stop_token& stop) const;

  double total_bytes_;
  std::atomic<std::int64_t> done_bytes_ = 0;
  std::jthread thread_;
};

}  // namespace treefold::cli
