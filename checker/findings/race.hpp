// Finds two accesses to the same bytes, one a write, with nothing to order them.
#pragma once

#include <set>

#include "findings/history.hpp"
#include "findings/race_report.hpp"

namespace treefold::check {

// It must hear of an access before the ordering does, since a release covers the access that makes it.
class RaceListener : public Listener {
 public:
  RaceListener(Machine& machine, const Ordering& ordering, Findings& findings)
      : machine_(machine), ordering_(ordering), findings_(findings) {}

  void launch_started(const Operation& launch, const Precedence& precedence) override;
  void launch_ended() override;
  void region_dropped(const Region& region) override;
  void accessed(const Access& access) override;
  void transferred(const Transfer& transfer) override;
  void delivered(const Warp& warp, int waiting_lane, const Delivery& delivery) override;

 private:
  // One lane's access to one part.
  struct Touch {
    const Access& access;
    const Ordering::Observer& observer;
    History::Part part;
    int lane;
    std::uint64_t offset;
    Record record;
  };

  // A copy or a fill that the host has not waited for.
  struct Span {
    const Operation* operation;
    std::uint64_t start;
    std::uint64_t end;
    bool writes;
  };

  struct Suspect {
    Finding finding;
    Site read;
    std::int64_t count;
  };

  History& history_of(const Region& region);
  void forget_if_all_are_over(const Precedence& precedence);
  void check(Touch touch);
  void classify(Touch& touch);
  static bool has_observed(const Record& write, const Touch& touch);
  bool repeats_a_write(const Touch& touch);
  [[nodiscard]] std::optional<Hazard> hazard_between(const Record& earlier, const Touch& touch) const;
  void check_against_transfers(const Access& access, const Ordering::Observer& observer);
  void report(const Race& race);

  Machine& machine_;
  const Ordering& ordering_;
  Findings& findings_;
  std::unordered_map<const Region*, History> histories_;
  std::unordered_map<const Region*, std::vector<Span>> spans_;
  bool overlaps_others_ = false;

  // The lanes that wrote the same value as another, by block, warp and address.
  std::map<std::tuple<Serial, int, std::uint64_t>, Lanes> agreeing_;
  // A plain read that races with an atomic is harmless if it only gives a first guess to one that retries.
  // That may show only later.
  std::set<Site> guesses_;
  std::map<Findings::Key, Suspect> suspects_;
};

}  // namespace treefold::check
