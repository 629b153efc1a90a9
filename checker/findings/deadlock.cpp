// Reports threads that wait for memory that nothing will change.
#include "findings/listeners.hpp"
#include "machine/block.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

class Deadlocks : public Reporter {
 public:
  using Reporter::Reporter;

  void deadlocked(std::span<const Block* const> resident, std::int64_t unstarted) override {
    Finding finding;
    std::set<Site> sites;
    for (const Block* block : resident) {
      for (int k = 0; k < block->warp_count(); ++k)
        for (const Strand& strand : block->warp(k).strands())
          add_waiter(finding, sites, block->warp(k), strand);
    }
    if (!any_polls_) {
      finding.advice =
          "Nothing in the loop changes from one lap to the next; check its condition, and that a flag is "
          "volatile or atomic.";
    } else if (unstarted > 0) {
      finding.what +=
          join("; ", counted(resident.size(), "block"), " fill the GPU, and ", unstarted, " cannot start");
      finding.advice =
          "Blocks that do not fit wait until others end; use a second launch, or a cooperative one with a "
          "smaller grid.";
    } else {
      finding.advice =
          "Every thread that is left is waiting too; check who should set the flag or free the lock, and "
          "that the read is volatile or atomic.";
    }
    findings.add({Kind::deadlock, 0}, [&] { return finding; });
  }

 private:
  static constexpr std::size_t most_notes = 4;
  bool any_polls_ = false;

  // The first that spins is the finding, and those that wait elsewhere are notes.
  void add_waiter(Finding& finding, std::set<Site>& sites, const Warp& warp, const Strand& strand) {
    const bool spins = strand.state == Strand::State::ready;
    Site site = strand.last_site();
    if (spins) site = warp.last_poll() != no_site ? warp.last_poll() : strand.context->site(strand.pc);
    any_polls_ |= spins && warp.last_poll() != no_site;
    if (!sites.insert(site).second) return;
    const ThreadId thread = warp.id(first_lane(strand.lanes));
    if (spins && finding.what.empty()) {
      finding.where = machine.sites.trace_of(site);
      finding.kernel = machine.operation_of(thread.block).name;
      finding.what = machine.name_of(thread) + " loops for ever, waiting for a change that never comes";
    } else if (finding.notes.size() < most_notes) {
      finding.notes.push_back({machine.sites.trace_of(site), machine.name_of(thread) + " waits here"});
    }
  }
};

}  // namespace

ListenerPointer listen_for_deadlocks(const Machine& machine, Findings& findings) {
  return std::make_unique<Deadlocks>(machine, findings);
}

}  // namespace treefold::check
