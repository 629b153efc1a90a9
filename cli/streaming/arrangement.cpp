#include "streaming/arrangement.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "status.hpp"
#include "streaming/tuning.hpp"

namespace treefold::cli {
namespace {

struct Holding {
  bool input = false;
  bool result = false;
  double bytes = 0;

  // With the least that is worth having for chunks.
  [[nodiscard]] double needs() const { return bytes + std::min<double>(bytes, tuning::default_budget) / 8; }
};

// The best first.
std::vector<Holding> holdings(const Problem& problem, const Conditions& conditions, const Budget& budget) {
  const auto in_bytes = static_cast<double>(problem.in_bytes());
  const auto result_bytes = static_cast<double>(problem.result_bytes());
  // A small result frees the plan from its order, and then a failure prints no part of it.
  const bool result_is_small = conditions.write_in_order && problem.result_bytes() <= budget.bytes / 2;
  std::vector<Holding> found;
  for (const bool input : {false, true}) {
    for (const bool result : {false, true}) {
      if ((input && !conditions.read_in_order) || (result ? !conditions.write_in_order : result_is_small))
        continue;
      found.push_back({input, result, (input ? in_bytes : 0) + (result ? result_bytes : 0)});
    }
  }
  std::ranges::sort(found, {},
                    [](const Holding& holding) { return std::pair(holding.bytes, holding.input); });
  return found;
}

[[noreturn]] void refuse(const Problem& problem, const Holding& holding, const Budget& budget,
                         const std::string& input_name) {
  const Computation& computation = problem.computation;
  std::string cause = "this shape and layout must be taken out of order for these axes";
  if (computation.reverse) cause = "--reverse starts from the end";
  if (holding.input && problem.takes_two_passes())
    cause = formatted("{} takes two passes", name(computation.op));
  const bool past_machine = holding.needs() > static_cast<double>(machine_memory());
  const std::string limit = past_machine ? formatted("this machine has {} bytes of memory", machine_memory())
                                         : formatted("--memory allows {}", budget.bytes);
  const std::string_view other_cure = past_machine ? "" : ", or raise --memory";
  if (holding.input) {
    fail(
        "{}: {}, but a pipe is read once, in order; holding it takes {:.0f} bytes and {}: save it to a file "
        "first{}",
        input_name, cause, holding.needs(), limit, other_cure);
  }
  fail(
      "{}, but text and pipes are written in order; holding the result takes {:.0f} bytes and {}: write a "
      ".npy file with -o{}",
      cause, holding.needs(), limit, other_cure);
}

}  // namespace

Arrangement arrange(const Problem& problem, const Conditions& conditions, const Budget& budget,
                    const std::string& input_name) {
  const std::int64_t limit = budget.is_strict ? std::min(budget.bytes, machine_memory()) : machine_memory();
  std::optional<Arrangement> best;
  for (const Holding& holding : holdings(problem, conditions, budget)) {
    const bool fits = holding.needs() <= static_cast<double>(limit);
    Conditions eased = conditions;
    eased.read_in_order &= !holding.input;
    eased.write_in_order &= !holding.result;
    eased.budget = budget.bytes - (fits && budget.is_strict ? static_cast<std::int64_t>(holding.bytes) : 0);
    const auto plan = make_plan(problem, eased);
    if (!plan) continue;
    if (!fits && best) break;
    if (!fits) refuse(problem, holding, budget, input_name);
    // Holding more is worth it only where a pipe would crawl, and holding cures that.
    if (!best || 2 * plan->slowdown < best->plan.slowdown) best = {*plan, holding.input, holding.result};
    if (!eased.read_in_order || budget.is_strict || best->plan.slowdown < tuning::worst_slowdown) break;
  }
  // With both ends held nothing must go in order, so there was a plan.
  return best.value();  // NOLINT(bugprone-unchecked-optional-access)
}

}  // namespace treefold::cli
