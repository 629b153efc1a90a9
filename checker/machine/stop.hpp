// The two ways in which a kernel ends early.
#pragma once

#include "report/finding.hpp"

namespace treefold::check {

// The checker cannot go on, so the program ends.
struct Stop {
  Trace where;
  std::string reason;
};

// A GPU would end the kernel here too, and fail every later call.
struct Trap {
  bool is_assertion;
};

}  // namespace treefold::check
