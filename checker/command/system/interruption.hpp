// Ctrl-C and the like, put off until child processes and temporary files are gone.
#pragma once

namespace treefold::check {

// It is no std::exception, so that it is never taken for a failure.
struct Interrupted {};

// While one exists, those signals are only noted. Its destructor then raises the one that came.
class InterruptionGuard {
 public:
  InterruptionGuard();
  ~InterruptionGuard();
  InterruptionGuard(const InterruptionGuard&) = delete;
  InterruptionGuard& operator=(const InterruptionGuard&) = delete;
};

bool is_interrupted();

// Whatever waits calls this often.
void throw_if_interrupted();

}  // namespace treefold::check
