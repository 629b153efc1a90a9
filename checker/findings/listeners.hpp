// The listeners, one for each kind of finding.
#pragma once

#include <memory>

#include "findings/findings.hpp"

namespace treefold::check {

class Ordering;
using ListenerPointer = std::unique_ptr<Listener>;

class Reporter : public Listener {
 public:
  Reporter(const Machine& watched, Findings& found) : machine(watched), findings(found) {}

 protected:
  const Machine& machine;
  Findings& findings;
};

// In the order in which they must hear of events.
std::vector<ListenerPointer> every_listener(Machine& machine, Findings& findings);

ListenerPointer listen_for_shuffle_sources(const Machine& machine, Findings& findings);
ListenerPointer listen_for_mask_mismatches(const Machine& machine, Findings& findings);
ListenerPointer listen_for_divergent_barriers(const Machine& machine, Findings& findings);
ListenerPointer listen_for_uninitialized_reads(const Machine& machine, Findings& findings);
ListenerPointer listen_for_stray_accesses(const Machine& machine, Findings& findings);
ListenerPointer listen_for_unchecked_launches(const Machine& machine, Findings& findings);
ListenerPointer listen_for_order_dependence(const Machine& machine, const Ordering& ordering,
                                            Findings& findings);
ListenerPointer listen_for_deadlocks(const Machine& machine, Findings& findings);
ListenerPointer listen_for_failed_assertions(const Machine& machine, Findings& findings);

}  // namespace treefold::check
