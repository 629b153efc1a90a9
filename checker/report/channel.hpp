// How the command and the stand-in runtime, inside the user's program, talk. The command writes a file of
// settings and names it in the environment; the runtime appends one message to a line of another file.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <variant>

#include "report/card.hpp"
#include "report/finding.hpp"

namespace treefold::check {

inline constexpr const char* settings_variable = "TREEFOLD_CHECK_SETTINGS";

struct Settings {
  Card card = card_for(90);
  std::int64_t budget = 0;        // of instructions, counted for each thread
  std::int64_t memory_limit = 0;  // in bytes, for the device's memory and the records of accesses together
  // A thread's registers, by demangled kernel. A kernel that is absent is taken to fit.
  std::map<std::string, int> registers{};
  std::string messages{};  // the file's path
};

// Something that was not checked. The text completes "not fully checked: ".
struct Gap {
  Trace where;
  std::string text;
  bool stops = false;  // the runtime ends the program there, so its exit status means nothing
};

// Totals so far. Sent about twice a second while a kernel runs, and when the program ends.
struct Progress {
  std::int64_t launches = 0;
  std::int64_t instructions = 0;
  std::string kernel{};
  bool is_final = false;
};

// Where the host code was when a signal killed it. The text is the cause, if the runtime knows more than the
// signal's name.
struct Crash {
  Trace where;
  std::string text;
};

// The same fault may be sent many times; its counts then add up.
using Message = std::variant<Finding, Gap, Progress, Crash>;

// Each is one line of JSON, without the line's end. Reading throws std::runtime_error on anything else.
std::string to_line(const Settings& settings);
std::string to_line(const Message& message);
Settings read_settings(std::string_view line);
Message read_message(std::string_view line);

// The C++ name, or the symbol itself if it is not mangled.
std::string demangled(const std::string& symbol);

}  // namespace treefold::check
