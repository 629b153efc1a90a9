#include "findings/listeners.hpp"

#include "findings/race.hpp"

namespace treefold::check {

std::vector<ListenerPointer> every_listener(Machine& machine, Findings& findings) {
  auto ordering = std::make_unique<Ordering>(machine);
  std::vector<ListenerPointer> listeners;
  listeners.push_back(std::make_unique<RaceListener>(machine, *ordering, findings));
  listeners.push_back(listen_for_order_dependence(machine, *ordering, findings));
  listeners.push_back(std::move(ordering));
  for (const auto listen :
       {listen_for_shuffle_sources, listen_for_mask_mismatches, listen_for_divergent_barriers,
        listen_for_uninitialized_reads, listen_for_stray_accesses, listen_for_unchecked_launches,
        listen_for_deadlocks, listen_for_failed_assertions})
    listeners.push_back(listen(machine, findings));
  return listeners;
}

}  // namespace treefold::check
