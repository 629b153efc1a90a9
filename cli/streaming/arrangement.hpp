// What to hold in memory where a pipe, at either end, cannot be taken in the order that the work needs.
#pragma once

#include <string>

#include "streaming/options.hpp"
#include "streaming/plan.hpp"

namespace treefold::cli {

struct Arrangement {
  Plan plan;
  bool holds_input = false;
  bool holds_result = false;
};

// Holds as little as it can. Throws, with the cause and the cure, if that is still too much. Every rank gets
// the same answer, or an error. The conditions' own budget is ignored.
Arrangement arrange(const Problem& problem, const Conditions& conditions, const Budget& budget,
                    const std::string& input_name);

}  // namespace treefold::cli
