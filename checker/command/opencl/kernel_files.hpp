// OpenCL is given its kernels as strings, so Oclgrind does not know their files. This finds them again.
#pragma once

#include "command/opencl/oclgrind_log.hpp"
#include "command/options.hpp"
#include "command/output/report.hpp"
#include "command/output/source_files.hpp"

namespace treefold::check {

// The kernel's file, with which a .sim file begins after any comments.
std::string file_in_simulation(const std::string& path);

class KernelFiles {
 public:
  // The candidates are the .cl files that the options name, and those beside anything they name or in the
  // working folder.
  explicit KernelFiles(const Options& options);

  // Gives each site the name to show, and adds its source line to the report.
  void locate(LogEntry& entry, Report& report);

 private:
  void add_folder(const std::string& folder);
  std::string file_of(const LogSite& site, const std::string& kernel);

  Words candidates_;  // the likeliest first
  SourceFiles sources_;
  std::map<std::string, std::string> texts_;
};

}  // namespace treefold::check
