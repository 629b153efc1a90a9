// The command line.
#pragma once

#include <functional>

#include "status.hpp"

namespace treefold::cli {

using Command = std::function<Status()>;

// What the arguments ask for, which may be to print the help. Throws if they make no sense.
Command parse_arguments(int count, const char* const* arguments);

}  // namespace treefold::cli
