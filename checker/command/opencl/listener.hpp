// Turns what Oclgrind writes during a run into the run's outcome.
#pragma once

#include "command/opencl/kernel_files.hpp"
#include "command/run/console.hpp"

namespace treefold::check {

class OclgrindListener {
 public:
  OclgrindListener(const Options& options, Console& console, Report& report)
      : files_(options), console_(console), report_(report) {}

  void take_log_line(const std::string& line);
  // Failed calls, and kernels that cannot be loaded, are reported on standard error and not in the log.
  void take_error_line(const std::string& line);
  Outcome finish(Exit exit);

 private:
  void end_entry();
  void add_fatal_error(const std::string& reason, const Trace& where);

  KernelFiles files_;
  Console& console_;
  Report& report_;
  Outcome outcome_;
  Words entry_;
  std::map<std::string, Trace> staged_;  // by kernel, where it first stored an unwritten value locally
  std::string previous_error_line_;
  std::string failed_call_;
  bool has_unbuilt_program_ = false;
};

}  // namespace treefold::check
