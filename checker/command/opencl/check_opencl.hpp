// Checking an OpenCL program, with Oclgrind.
#pragma once

#include "command/options.hpp"
#include "command/output/report.hpp"

namespace treefold::check {

// Throws std::runtime_error if the program cannot be run.
void check_opencl(const Options& options, Report& report);

}  // namespace treefold::check
