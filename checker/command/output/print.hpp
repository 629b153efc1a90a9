// The two forms of a report.
#pragma once

#include <string>

#include "command/output/report.hpp"

namespace treefold::check {

enum class Colour { off, on };

// Like a compiler's messages, with a summary at the end.
std::string as_text(const Report& report, Colour colour);

std::string as_json(const Report& report);

// "3 launches and 1.2 million instructions".
std::string work_of(const Outcome& run);

}  // namespace treefold::check
