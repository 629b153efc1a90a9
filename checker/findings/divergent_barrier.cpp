// Finds a block whose threads wait at different barriers, or do not all arrive.
//
// A GPU does not wait for threads that have exited. So those that leave before they have done anything, as
// after `if (i >= n) return`, are blamed only if the rest then use shared memory that nothing wrote.
#include "findings/listeners.hpp"
#include "machine/instructions/barrier.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

constexpr std::string_view advice =
    "A barrier is undefined unless all the block's threads reach that same one; move it out of the branch or "
    "loop "
    "that only some take, and guard only the work.";

class DivergentBarriers : public Reporter {
 public:
  using Reporter::Reporter;

  void block_started(const Block& block) override {
    if (std::ssize(blocks_) <= block.place()) blocks_.resize(static_cast<std::size_t>(block.place()) + 1);
    state_of(block) = {};
  }

  void accessed(const Access& access) override {
    if (access.kind != Access::Kind::read && access.region.storage() == Storage::shared)
      state_of(access.warp.block()).took_part[static_cast<std::size_t>(access.warp.index())] |= access.lanes;
  }

  void barrier_opened(const Block& block, int number, bool forced) override {
    State& state = state_of(block);
    const Barrier& barrier = block.barrier(number);
    // After one fault the barriers pair up wrongly, and the rest mean nothing.
    if (state.is_at_fault || (barrier.expected != 0 && !forced)) return;
    state.is_at_fault = forced ? report_stall(block, barrier)
                               : report_split(block, barrier) || report_leavers(block, barrier);
    for (std::size_t k = 0; k < most_warps; ++k) state.took_part[k] |= barrier.arrived[k];
  }

  void undefined_used(const Origin& origin, const Use& /*use*/) override {
    if (origin.memory == nullptr || origin.memory->storage != Storage::shared) return;
    if (const auto absence = early_leavers_.extract(origin.thread.block)) report(absence.mapped());
  }

 private:
  struct State {
    std::array<Lanes, most_warps> took_part{};
    bool is_at_fault = false;
  };

  struct Absence {
    Site site;
    ThreadId present;
    ThreadId absent;
    int absentees;
  };

  State& state_of(const Block& block) { return blocks_[static_cast<std::size_t>(block.place())]; }

  static ThreadId first_of(const Block& block, const Barrier::Arrival& arrival) {
    return block.warp(arrival.warp).id(first_lane(arrival.lanes));
  }

  void report(const Absence& absence) {
    findings.add({Kind::divergent_barrier, absence.site}, [&] {
      Finding finding = finding_at(machine, absence.site, absence.present.block);
      finding.what =
          join(machine.name_of(absence.present), " waits here, but ", counted(absence.absentees, "thread"),
               " exited without arriving, ", machine.name_of(absence.absent), " among them");
      finding.advice = advice;
      return finding;
    });
  }

  // The one that comes first in the source is usually the one in a branch.
  void report(const Block& block, Barrier::Arrival first, Barrier::Arrival second) {
    const auto outermost_first = [&](Site site) {
      std::vector<Place> places = machine.sites.trace_of(site).places;
      std::ranges::reverse(places);
      return places;
    };
    findings.add({Kind::divergent_barrier, first.site, second.site}, [&] {
      if (outermost_first(second.site) < outermost_first(first.site)) std::swap(first, second);
      Finding finding = finding_at(machine, first.site, block.serial());
      const std::string other = machine.name_of(first_of(block, second));
      finding.what = join(machine.name_of(first_of(block, first)), " waits here, while ", other,
                          " waits at another barrier");
      finding.notes = {{machine.sites.trace_of(second.site), other + " waits here"}};
      finding.advice = advice;
      return finding;
    });
  }

  // PTX's unaligned barrier may be reached from several places, but cooperative groups, which use it, forbid
  // that.
  [[nodiscard]] bool must_be_one_place(Site site) const {
    return is_aligned_barrier(machine.sites.op_at(site)) ||
           is_in_cooperative_groups(machine.sites.trace_of(site));
  }

  bool report_split(const Block& block, const Barrier& barrier) {
    const Barrier::Arrival& first = barrier.arrivals.front();
    const auto other = std::ranges::find_if(barrier.arrivals,
                                            [&](const auto& arrival) { return arrival.site != first.site; });
    if (other == barrier.arrivals.end() || !must_be_one_place(first.site)) return false;
    const std::vector<Place> places = machine.sites.trace_of(first.site).places;
    if (!places.empty() && places == machine.sites.trace_of(other->site).places)
      return false;  // the compiler's copies
    report(block, first, *other);
    return true;
  }

  bool report_leavers(const Block& block, const Barrier& barrier) {
    Absence absence = {barrier.arrivals.front().site, first_of(block, barrier.arrivals.front()), {}, 0};
    bool took_part = false;
    for (int k = block.warp_count() - 1; k >= 0; --k) {
      const auto index = static_cast<std::size_t>(k);
      const Lanes absent = block.lanes_of(k) & ~barrier.arrived[index];
      if (absent != 0) absence.absent = block.warp(k).id(first_lane(absent));
      absence.absentees += std::popcount(absent);
      took_part |= (absent & state_of(block).took_part[index]) != 0;
    }
    if (took_part) {
      report(absence);
    } else if (absence.absentees > 0 && early_leavers_.size() < most_remembered) {
      early_leavers_.try_emplace(block.serial(), absence);
    }
    return took_part;
  }

  bool report_stall(const Block& block, const Barrier& barrier) {
    const Barrier::Arrival& first = barrier.arrivals.front();
    for (int number = 0; number < barrier_count; ++number) {
      const Barrier& other = block.barrier(number);
      if (&other == &barrier || other.arrivals.empty()) continue;
      report(block, first, other.arrivals.front());
      return true;
    }
    findings.add({Kind::divergent_barrier, first.site}, [&] {
      Finding finding = finding_at(machine, first.site, block.serial());
      finding.what = join(machine.name_of(first_of(block, first)), " waits here for ", barrier.expected,
                          " threads, which never all arrive");
      finding.advice = "The block hangs; make the barrier's count that of the threads that reach it.";
      return finding;
    });
    return true;
  }

  static constexpr std::size_t most_remembered = 1 << 20;

  std::vector<State> blocks_;
  std::map<Serial, Absence> early_leavers_;
};

}  // namespace

ListenerPointer listen_for_divergent_barriers(const Machine& machine, Findings& findings) {
  return std::make_unique<DivergentBarriers>(machine, findings);
}

}  // namespace treefold::check
