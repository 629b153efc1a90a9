// Where the program's own host code is.
#pragma once

#include "report/finding.hpp"

namespace treefold::check {

// The calling thread's frames that are in the program itself, and not in a shared library.
Trace host_trace();

}  // namespace treefold::check
