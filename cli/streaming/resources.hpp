// How one rank spends its processors, and its device's queues, on the stages of a stream.
#pragma once

#include "placement.hpp"
#include "streaming/problem.hpp"
#include "streaming/team.hpp"

namespace treefold::cli {

struct Resources {
  Executor executor;
  int readers = 1;
};

// `executor` is the one that the placement names. All ranks must call this.
Resources share_out(const Executor& executor, const Placement& placement, const Problem& problem,
                    bool one_reader, Team& team);

}  // namespace treefold::cli
