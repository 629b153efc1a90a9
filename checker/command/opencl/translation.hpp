// Oclgrind's reports, in our terms.
#pragma once

#include <optional>

#include "command/opencl/oclgrind_log.hpp"

namespace treefold::check {

// None if the entry is of no kind that we know. The places are those of its sites.
std::optional<Finding> finding_for(const LogEntry& entry);

}  // namespace treefold::check
