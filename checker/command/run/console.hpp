// Where the program's output and our progress go, kept from running into each other.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace treefold::check {

class Console {
 public:
  // `output` is the descriptor that gets the program's standard output.
  explicit Console(int output);
  // Leaves the cursor at the start of an empty line, for the report.
  ~Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  int output() const { return output_; }
  // Whether the output and the errors end up in one place, where their order shows.
  bool is_merged() const { return is_merged_; }

  void write_output(std::string_view text);
  void write_errors(std::string_view text);
  // A run that is short shows no progress.
  void begin_run();
  // Rewrites one line on a terminal, and elsewhere adds one now and then.
  void show_progress(const std::string& text);

 private:
  void erase_progress();

  int output_;
  bool is_merged_;
  bool output_is_mid_line_ = false;
  bool errors_are_mid_line_ = false;
  bool shows_progress_ = false;
  std::chrono::steady_clock::time_point next_progress_;
};

}  // namespace treefold::check
