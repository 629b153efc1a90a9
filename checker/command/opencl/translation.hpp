// Oclgrind's reports, in our terms.
#pragma once

#include <optional>

#include "command/opencl/oclgrind_log.hpp"

namespace treefold::check {

// That is no fault yet: Oclgrind follows the value on, and reports it again if it is used.
bool only_stages_unwritten_value(const LogEntry& entry);

// None if the entry is of no kind that we know. The places are those of its sites.
std::optional<Finding> finding_for(const LogEntry& entry);

}  // namespace treefold::check
