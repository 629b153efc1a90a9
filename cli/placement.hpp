// Where the command line asks for the work to run.
#pragma once

#include <optional>
#include <string>

#include "treefold/executor.hpp"

namespace treefold::cli {

struct Placement {
  std::string device = "auto";
  std::optional<int> threads = std::nullopt;  // only the CPU has them, so they settle "auto"
  bool accept_different_bits = false;
};

Executor executor_for(const Placement& placement);

}  // namespace treefold::cli
