// Runs kernels. Blocks start in order, and one runs to its end before the next begins, unless it waits for
// another: then as many become resident as the card would hold.
#pragma once

#include "machine/block.hpp"

namespace treefold::check {

struct LaunchRequest {
  Operation operation;
  const Routine& kernel;
  std::vector<std::uint8_t> parameters;
  std::int64_t static_shared_bytes = 0;
  std::int64_t dynamic_shared_bytes = 0;
  std::int64_t most_resident_blocks = 1;
  bool cooperative = false;
};

class Grid {
 public:
  explicit Grid(Machine& machine) : machine_(machine) {}

  // `launch` is the request's operation, which the machine has begun. Throws Stop or Trap.
  void run(const LaunchRequest& request, const Operation& launch, const Precedence& precedence);

 private:
  void run_blocks(const Launch& launch, std::int64_t most_resident);
  Block& idle_block();
  [[noreturn]] void stop_at_deadlock(std::int64_t unstarted);
  [[noreturn]] void throw_over_budget(const Operation& launch, Site site) const;
  void end_launch();

  Machine& machine_;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::vector<Block*> resident_;
  std::vector<Block*> idle_;
  std::size_t places_used_ = 0;
  Nameplate* dynamic_shared_ = nullptr;
};

}  // namespace treefold::check
