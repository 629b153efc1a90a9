// Child processes. No shell is involved.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <optional>
#include <string>

#include "command/words.hpp"

namespace treefold::check {

// How long a wait may go without looking for the child's end, or an interruption.
inline constexpr int tick_milliseconds = 10;

struct Invocation {
  Words words;           // the program, which is looked for on the PATH, and its arguments
  Words environment{};   // NAME=VALUE, over our own environment
  std::string folder{};  // to run in, if not ours
};

struct Exit {
  int status = 0;
  int signal = 0;  // which killed it, if one did
  bool is_success() const { return status == 0 && signal == 0; }
};

struct Streams {
  int input, output, errors;
};

class Process {
 public:
  // Throws std::runtime_error if it cannot be started.
  Process(const Invocation& invocation, Streams streams);
  // Kills it and its descendants, if it still runs.
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // Does not wait.
  std::optional<Exit> exit();

 private:
  pid_t id_ = 0;
  std::optional<Exit> exit_;
};

struct ToolResult {
  Exit exit;
  std::string output;  // with its errors
};

// Throws Interrupted on a signal, or once another thread sets `cancelled`.
ToolResult run_tool(const Invocation& invocation, const std::atomic<bool>& cancelled = false);

}  // namespace treefold::check
