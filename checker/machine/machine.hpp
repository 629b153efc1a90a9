// The GPU that is played: all that outlasts a launch.
#pragma once

#include <functional>

#include "machine/events.hpp"
#include "machine/module.hpp"
#include "machine/sites.hpp"
#include "report/card.hpp"

namespace treefold::check {

struct Machine {
  Machine(const Card& played, std::int64_t instruction_budget, std::int64_t memory_limit)
      : card(played), budget(instruction_budget), memory(memory_limit) {}

  template <class... Parameters, class... Arguments>
  void announce(void (Listener::*event)(Parameters...), const Arguments&... arguments) const {
    for (Listener* listener : listeners) (listener->*event)(arguments...);
  }

  void free(Region& region, Trace where) {
    announce(&Listener::region_dropped, region);
    memory.free(region, std::move(where));
  }

  // Gives it its serials. Throws Stop if there are too few left.
  const Operation& begin(Operation operation);
  [[nodiscard]] const Operation& operation_of(Serial serial) const;
  // "thread 5 of block (2, 1)"
  [[nodiscard]] std::string name_of(ThreadId thread) const;
  [[nodiscard]] std::string name_of_block(Serial block) const;

  Card card;
  std::int64_t budget;
  std::vector<Listener*> listeners;
  std::function<void()> pulse;  // called now and then while a kernel runs

  Memory memory;
  Modules modules{memory};
  Sites sites;
  Origins origins;
  Nameplate stack_nameplate = {Storage::stack, "the thread's local memory", 0};
  Nameplate reserved_nameplate = {Storage::shared, "the shared memory of cooperative groups",
                                  reserved_shared_bytes};

  // A warp's counts for all its lanes, since it takes as long whichever are active.
  std::int64_t instructions = 0;
  std::int64_t changes = 0;  // to shared and global memory, which is how a wait can end
  std::uint64_t clock = 0;
  std::int64_t looks_at_clock = 0;
  bool lets_next_start = false;  // whether the last kernel said that the next may begin before it ends

 private:
  std::deque<Operation> operations_;
  Serial next_serial_ = 1;
};

}  // namespace treefold::check
