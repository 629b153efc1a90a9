// Checking a CUDA program, from its sources or already linked.
#pragma once

#include "command/options.hpp"
#include "command/output/report.hpp"

namespace treefold::check {

// Throws std::runtime_error if it cannot go on. The report keeps what was found until then.
void check_cuda(const Options& options, Report& report);

}  // namespace treefold::check
