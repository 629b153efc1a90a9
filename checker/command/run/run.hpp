// One run of the user's program.
#pragma once

#include <functional>
#include <string>

#include "command/run/console.hpp"
#include "command/run/input.hpp"
#include "command/system/process.hpp"

namespace treefold::check {

enum class Output { shown, discarded };

struct Run {
  Invocation invocation;
  Output output = Output::shown;
  // A file or a named pipe that the checker inside the program writes to, and what takes its lines.
  std::string log;
  std::function<void(const std::string&)> take_log_line;
  // If it is set, it sees the lines of standard error as well as the user does.
  std::function<void(const std::string&)> take_error_line{};
};

Exit run_program(const Run& run, Input& input, Console& console);

}  // namespace treefold::check
