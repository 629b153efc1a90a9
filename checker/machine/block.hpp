// Runs a block's warps in turn, and holds what they share.
#pragma once

#include <unordered_set>
#include <utility>

#include "machine/launch.hpp"
#include "machine/warp.hpp"

namespace treefold::check {

inline constexpr int most_warps = 32;
inline constexpr int barrier_count = 16;

struct Barrier {
  struct Arrival {
    int warp;
    Lanes lanes;
    Site site;
  };
  std::vector<Arrival> arrivals;
  std::array<Lanes, most_warps> arrived{};
  int expected = 0;  // threads, or 0 for all that have not exited
  int agreeing = 0;  // those whose predicate was true
  Taint taint{};     // of any predicate
};

// An mbarrier. Its state is kept here, and not in shared memory.
struct PhasedBarrier {
  std::int64_t expected = 0;
  std::int64_t missing = 0;
  std::int64_t bytes_missing = 0;
  std::uint64_t phase = 0;
  std::vector<Delivery> due{};    // in this phase
  std::vector<Delivery> ready{};  // from earlier ones, though nobody has waited for them yet
};

class Block {
 public:
  enum class Outcome {
    ended,
    waiting,  // for another block, as far as one can tell
    stuck     // and it will do nothing new until memory changes
  };

  // `place` counts the blocks that are resident at once.
  Block(Machine& machine, int place) : machine_(machine), place_(place) {}

  void start(const Launch& launch, std::int64_t index);
  Outcome run();
  // Ends its part in a launch.
  void drop_shared_memory();

  [[nodiscard]] const Launch& launch() const { return *launch_; }
  [[nodiscard]] int place() const { return place_; }
  [[nodiscard]] std::int64_t index() const { return index_; }
  [[nodiscard]] Serial serial() const { return serial_; }
  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] int warp_count() const { return (threads_ + warp_size - 1) / warp_size; }
  [[nodiscard]] Warp& warp(int index) const { return *warps_[static_cast<std::size_t>(index)]; }
  // Those of a warp that the block has, whether or not they have exited.
  [[nodiscard]] Lanes lanes_of(int warp) const {
    return static_cast<Lanes>(low_bits(std::min(warp_size, threads_ - warp * warp_size)));
  }
  [[nodiscard]] const Barrier& barrier(int number) const {
    return barriers_[static_cast<std::size_t>(number)];
  }

  // The variable that holds the generic address, or else is nearest.
  Region& shared_near(std::uint64_t address);
  Barrier& use_barrier(int number);
  void open_barrier_if_full(int number);
  std::map<std::uint64_t, PhasedBarrier>& phased_barriers() { return phased_barriers_; }

  void note_sleep(bool polling) { polling_ |= polling; }
  // Throws OverBudget.
  void check_budget(Site site);

 private:
  [[nodiscard]] bool is_full(const Barrier& barrier) const;
  void open(int number, bool forced);
  bool run_warps();
  void break_stall();
  bool repeats_itself();

  Machine& machine_;
  int place_;
  const Launch* launch_ = nullptr;
  std::int64_t index_ = 0;
  Serial serial_ = 0;
  int threads_ = 0;
  std::vector<std::unique_ptr<Warp>> warps_;
  std::vector<std::unique_ptr<Region>> shared_;
  std::array<Barrier, barrier_count> barriers_;
  std::uint32_t barriers_in_use_ = 0;
  std::map<std::uint64_t, PhasedBarrier> phased_barriers_;

  bool polling_ = false;
  std::int64_t changes_seen_ = -1;
  std::int64_t quiet_turns_ = 0;  // since memory last changed
  bool is_stuck_ = false;
  std::unordered_set<std::uint64_t> quiet_states_;
};

struct OverBudget {
  Site site;
};

}  // namespace treefold::check
