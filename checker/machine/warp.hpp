// Runs 32 threads. Lanes that are at the same place form a strand, and an instruction serves all of one at
// once. The strand that is furthest behind goes first, unless it is only waiting for memory to change.
#pragma once

#include "machine/machine.hpp"
#include "machine/registers.hpp"
#include "machine/stack.hpp"

namespace treefold::check {

struct Strand {
  enum class State : std::uint8_t { ready, asleep, at_collective, at_barrier };
  Context* context;
  int pc;  // of the next instruction, so one past that at which it waits
  Lanes lanes;
  State state = State::ready;
  int barrier = 0;

  [[nodiscard]] const Op& last_op() const { return context->op(pc - 1); }
  [[nodiscard]] Site last_site() const { return context->site(pc - 1); }
};

// Asynchronous copies that a thread has begun.
struct Copies {
  std::vector<std::pair<Delivery, int>> pending;  // with the group of each
  int groups = 0;
};

class Warp {
 public:
  Warp(Block& block, Machine& machine, int index)
      : block_(block), machine_(machine), index_(index), stack_(machine.stack_nameplate) {}

  void start(Context& kernel, Lanes lanes);
  // Until no strand is ready. Returns whether any was.
  bool run();
  // Returns where any strand was asleep.
  Site wake();

  [[nodiscard]] Block& block() const { return block_; }
  [[nodiscard]] Machine& machine() const { return machine_; }
  [[nodiscard]] int index() const { return index_; }
  [[nodiscard]] int thread(int lane) const { return index_ * warp_size + lane; }
  [[nodiscard]] ThreadId id(int lane) const;
  [[nodiscard]] Lanes live() const { return live_; }
  // All but the one that is running.
  std::vector<Strand>& strands() { return strands_; }
  [[nodiscard]] const std::vector<Strand>& strands() const { return strands_; }
  Stack& stack() { return stack_; }
  std::array<Copies, warp_size>& copies() { return copies_; }
  // Of all that decides what it will do, but memory and time. A count of laps that is only reported is left
  // out.
  [[nodiscard]] std::uint64_t fingerprint();

  // Where it last looked at memory that another thread may change.
  [[nodiscard]] Site last_poll() const { return last_poll_; }

  // The rest is for the instruction that is running.
  [[nodiscard]] Context& context() const { return *running_.context; }
  [[nodiscard]] int pc() const { return running_.pc - 1; }
  [[nodiscard]] Site site() const { return running_.last_site(); }

  [[nodiscard]] const Row& in(Slot slot) const { return slot >= 0 ? frame_[slot] : constants_[~slot]; }
  Row& out(Slot slot) { return frame_[slot]; }
  [[nodiscard]] bool any_tainted() const { return registers_.any_tainted(); }
  [[nodiscard]] Lanes tainted(Slot slot) const {
    return slot < 0 ? 0 : registers_.tainted(first_register_ + slot);
  }
  [[nodiscard]] Taint taint(Slot slot, int lane) const {
    return slot < 0 ? Taint{} : registers_.taint(first_register_ + slot, lane);
  }
  void set_taint(Slot slot, int lane, Taint taint) {
    registers_.set_taint(first_register_ + slot, lane, taint);
  }
  void define(Slot slot, Lanes lanes) { registers_.define(first_register_ + slot, lanes); }
  // Writes a defined value.
  void set(Slot slot, Lanes lanes, std::uint64_t bits);
  // Slots then mean that context's, until this is called for the running one again.
  void look_into(const Context& context);

  // Takes lanes out of the running strand.
  void divert(const Strand& strand);
  void jump(Lanes lanes, int target);
  void enter(Context& callee, Lanes lanes);
  void leave(Lanes lanes);
  void exit(Lanes lanes);
  // The lanes have looked at memory that another thread may change. The number sums up what they saw.
  void polled(std::uint64_t seen);

  // A branch on an undefined value is a fault if it has effects. Otherwise it steers the lane until the arms
  // meet, and all that the lane works out meanwhile is undefined.
  [[nodiscard]] Lanes steered() const { return steered_; }
  [[nodiscard]] OriginId steering(int lane) const { return steers_[static_cast<std::size_t>(lane)].origin; }
  void steer(int lane, OriginId origin);
  void use(OriginId origin, Use::Kind kind) const;

 private:
  struct Steer {
    const Context* context;
    const Fork* fork;
    OriginId origin;
  };

  bool choose_strand();
  void run_strand();
  void step_with_taints(const Op& op);
  void note_first_read(Slot slot);
  void end_steering(Lanes lanes);
  void prepare_frame(const Context& context, Lanes lanes);
  [[nodiscard]] Lanes guarded(const Op& op) const;

  Block& block_;
  Machine& machine_;
  int index_;
  Lanes live_ = 0;

  Strand running_{};
  std::vector<Strand> strands_;
  bool others_ready_ = false;
  int meeting_pc_ = -1;  // where the running strand catches up with the next
  bool interrupted_ = false;

  Registers registers_;
  Row* frame_ = nullptr;
  const Row* constants_ = nullptr;
  int first_register_ = 0;
  Stack stack_;
  std::array<Copies, warp_size> copies_;

  std::array<std::uint64_t, 16> recent_polls_{};
  Site last_poll_ = no_site;
  int fruitless_polls_ = 0;
  int laps_ = 0;

  Lanes steered_ = 0;
  std::array<Steer, warp_size> steers_{};
};

}  // namespace treefold::check
