// A plan as the steps that one rank takes. The readers and the worker each go through them, at their own
// pace.
#pragma once

#include <cstdint>
#include <functional>

#include "streaming/plan.hpp"

namespace treefold::cli {

enum class Action {
  // These read their box.
  compute,  // whole lines
  add,
  scan,
  // The box is a panel.
  begin_lines,
  begin_second_pass,
  finish_lines,
  // The box is some strands of a panel.
  split,
  merge,
  // Results that come between these two are in order if taken rank by rank.
  begin_turns,
  end_turns,
};

struct Step {
  Action action;
  Box box = {};
  std::int64_t row = 0;  // for `split`: where this rank's part of the first strand starts

  [[nodiscard]] bool reads() const { return action <= Action::scan; }
};

struct Schedule {
  const Problem& problem;
  const Plan& plan;
  int rank = 0;
  int ranks = 1;
  bool takes_turns = false;  // since rank 0 writes for all

  void for_each_step(const std::function<void(const Step&)>& take) const;
};

}  // namespace treefold::cli
