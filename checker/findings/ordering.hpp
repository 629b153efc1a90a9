// Which accesses happen before which. Each block has a clock that ticks at every synchronisation. Nearly all
// are barriers or __syncwarp, which only note the time. Fences and atomics pass vector clocks on.
//
// It is more lenient than PTX's model where hardware is, and programs rely on it: any barrier or shuffle
// hands on what a thread has fenced or acquired, and a flag keeps all that was ever released through it.
#pragma once

#include <unordered_map>

#include "findings/knowledge.hpp"
#include "machine/block.hpp"

namespace treefold::check {

struct Stamp {
  Serial block;
  Time time;
  std::uint16_t thread;
};

class Ordering : public Listener {
  struct Views {
    Knowledge known;            // to be past
    Knowledge seen;             // released to it, but not acquired
    Knowledge fenced_in_block;  // what its next strong write releases to its own block
    Knowledge fenced;           // and to all

    void absorb(const Views& other);
    [[nodiscard]] bool is_same_as(const Views& other) const;
  };

  // When each lane last met each other.
  struct Meetings {
    Time all = 0;
    bool has_pairs = false;
    std::array<std::array<Time, warp_size>, warp_size> pairs;

    [[nodiscard]] bool cover(const Stamp& stamp, int lane) const {
      return stamp.time <= all ||
             (has_pairs && stamp.time <= pairs[static_cast<std::size_t>(lane)][stamp.thread % warp_size]);
    }
    void add(Lanes lanes, Lanes whole_warp, Time time);
  };

  struct WarpClock {
    Meetings synchronised;
    Meetings converged;  // in any way
    bool awaited_earlier_launches = false;
  };

  struct BlockClock {
    Serial serial = 0;
    Time now = 1;
    Time barrier = 0;
    bool has_polled = false;  // in global memory
    std::vector<WarpClock> warps;
    std::vector<Views> threads;  // empty until one needs it
    std::array<Views, barrier_count> at_barriers;
    std::unordered_map<std::uint64_t, Knowledge> released;  // by address
  };

 public:
  enum class Order { before, unacquired, none };

  // How things stand for one warp and one region, until it next synchronises.
  class Observer {
   public:
    [[nodiscard]] Stamp stamp(int lane) const {
      return {block_.serial, block_.now, static_cast<std::uint16_t>(first_thread_ + lane)};
    }
    [[nodiscard]] bool is_own_warp(const Stamp& stamp) const {
      return stamp.block == block_.serial && static_cast<unsigned>(stamp.thread - first_thread_) < warp_size;
    }

    // The quick test, which settles nearly all.
    [[nodiscard]] bool plainly_follows(const Stamp& stamp, int lane) const {
      if (stamp.block != block_.serial) return stamp.block < settled_;
      return stamp.time <= block_.barrier || stamp.thread == first_thread_ + lane ||
             (is_own_warp(stamp) && warp_.synchronised.cover(stamp, lane));
    }
    [[nodiscard]] Order order_of(const Stamp& stamp, int lane) const;
    // Lanes that shuffle or vote have finished their earlier loads.
    [[nodiscard]] bool converged_since(const Stamp& stamp, int lane) const {
      return is_own_warp(stamp) && warp_.converged.cover(stamp, lane);
    }
    // So has a block that sets a flag, even with no fence, as CUB's algorithms in place assume. Which flags
    // this block has looked at is not kept.
    [[nodiscard]] bool may_have_heard_since(const Stamp& stamp) const;
    [[nodiscard]] bool knows_more() const { return !block_.threads.empty(); }  // than the quick test
    [[nodiscard]] bool follows(const Operation& operation) const;

   private:
    friend Ordering;
    Observer(const Ordering& ordering, const Warp& warp, const Region& region);

    const Ordering& ordering_;
    const BlockClock& block_;
    const WarpClock& warp_;
    int first_thread_;
    Serial settled_;  // all blocks before it are past
  };

  explicit Ordering(const Machine& machine) : machine_(machine) {}

  [[nodiscard]] Observer observer(const Warp& warp, const Region& region) const {
    return {*this, warp, region};
  }

  void launch_started(const Operation& launch, const Precedence& precedence) override;
  void block_started(const Block& block) override;
  void accessed(const Access& access) override;
  void fenced(const Warp& warp, Lanes lanes, const MemoryForm& form) override;
  void awaited_earlier_launches(const Warp& warp) override;
  void lanes_met(const Warp& warp, Lanes lanes, bool orders_memory) override;
  void barrier_reached(const Warp& warp, Lanes lanes, int number) override;
  void barrier_opened(const Block& block, int number, bool forced) override;

 private:
  [[nodiscard]] BlockClock& clock_of(const Block& block) const {
    return *blocks_[static_cast<std::size_t>(block.place())];
  }
  Views& views_of(const Warp& warp, int lane);
  // Gives each thread what any of them has.
  template <class ForEachThread>
  void pool(const Block& block, const ForEachThread& for_each_thread);
  // All that the lanes know, and all that they have done. The clock then ticks.
  Knowledge take_past(const Warp& warp, Lanes lanes);

  const Machine& machine_;
  std::vector<std::unique_ptr<BlockClock>> blocks_;
  std::unordered_map<std::uint64_t, Knowledge> released_;  // by address, to all blocks
  std::vector<Time> last_signals_;                         // each block's last strong write to global memory
  Serial first_serial_ = 0;
  Precedence precedence_;
};

// Whether the operation is over, by the clock.
inline bool is_over(const Operation& operation, const StreamClock& clock) {
  return operation.stream < clock.size() && operation.first_serial <= clock[operation.stream];
}

}  // namespace treefold::check
