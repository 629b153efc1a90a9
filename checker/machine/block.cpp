#include "machine/block.hpp"

#include "machine/instructions/barrier.hpp"
#include "machine/instructions/collective.hpp"

namespace treefold::check {
namespace {

constexpr int most_polling_turns = 64;  // before other blocks get theirs, though this one changes memory

}  // namespace

void Block::start(const Launch& launch, std::int64_t index) {
  launch_ = &launch;
  index_ = index;
  serial_ = launch.operation.first_serial + static_cast<Serial>(index);
  threads_ = static_cast<int>(launch.operation.block.count());
  while (std::ssize(warps_) < warp_count())
    warps_.push_back(std::make_unique<Warp>(*this, machine_, static_cast<int>(warps_.size())));
  for (int k = 0; k < warp_count(); ++k) warp(k).start(launch.kernel, lanes_of(k));
  for (const auto& region : shared_)
    if (&region->nameplate() != &machine_.reserved_nameplate) region->undefine_all();
  for_each_lane(std::exchange(barriers_in_use_, 0),
                [&](int number) { barriers_[static_cast<std::size_t>(number)] = {}; });
  phased_barriers_.clear();
  changes_seen_ = -1;
  machine_.announce(&Listener::block_started, *this);
}

void Block::drop_shared_memory() {
  for (const auto& region : shared_) machine_.announce(&Listener::region_dropped, *region);
  shared_.clear();
}

Region& Block::shared_near(std::uint64_t address) {
  for (const auto& region : shared_)
    if (region->holds(address, 1)) return *region;
  const auto offset = static_cast<std::uint32_t>(address);
  auto [start, nameplate] = machine_.modules.shared_variable_near(offset);
  if (offset - reserved_shared_start < reserved_shared_bytes) {
    start = reserved_shared_start;
    nameplate = &machine_.reserved_nameplate;
  } else if (nameplate == nullptr || offset < static_shared_start - (1 << 16)) {
    start = dynamic_shared_start;
    nameplate = &launch_->dynamic_shared;
  }
  for (const auto& region : shared_)
    if (&region->nameplate() == nameplate) return *region;
  Region& region =
      *shared_.emplace_back(std::make_unique<Region>(*nameplate, shared_window + start, nameplate->bytes));
  if (start == reserved_shared_start) region.define(0, region.bytes());
  return region;
}

Barrier& Block::use_barrier(int number) {
  barriers_in_use_ |= 1U << number;
  return barriers_[static_cast<std::size_t>(number)];
}

// A warp counts as 32 threads, however many it has left.
bool Block::is_full(const Barrier& barrier) const {
  int whole = 0;
  int live = 0;
  for (int k = 0; k < warp_count(); ++k) {
    const Lanes arrived = barrier.arrived[static_cast<std::size_t>(k)];
    live += arrived != 0 || warp(k).live() != 0 ? 1 : 0;
    whole += arrived != 0 && (warp(k).live() & ~arrived) == 0 ? 1 : 0;
  }
  return barrier.expected == 0 ? whole == live : whole * warp_size >= barrier.expected;
}

void Block::open(int number, bool forced) {
  Barrier& barrier = barriers_[static_cast<std::size_t>(number)];
  machine_.announce(&Listener::barrier_opened, *this, number, forced);
  release_from_barrier(*this, number, barrier);
  barrier.arrivals.clear();
  barrier = {.arrivals = std::move(barrier.arrivals)};
  barriers_in_use_ &= ~(1U << number);
}

void Block::open_barrier_if_full(int number) {
  if (is_full(barriers_[static_cast<std::size_t>(number)])) open(number, false);
}

// Returns whether any thread is left.
bool Block::run_warps() {
  for (bool ran = true; ran;) {
    ran = false;
    for (int k = 0; k < warp_count(); ++k) ran |= warp(k).run();
    for_each_lane(barriers_in_use_, [&](int number) { open_barrier_if_full(number); });
  }
  return std::any_of(warps_.begin(), warps_.begin() + warp_count(),
                     [](const auto& warp) { return warp->live() != 0; });
}

// Every thread waits for another. Some are let go, to see what else is wrong.
void Block::break_stall() {
  bool broken = false;
  for (int k = 0; k < warp_count(); ++k) broken |= force_collectives(warp(k));
  if (!broken) for_each_lane(barriers_in_use_, [&](int number) { open(number, true); });
}

bool Block::repeats_itself() {
  if (std::exchange(changes_seen_, machine_.changes) != machine_.changes) {
    quiet_turns_ = 0;
    is_stuck_ = false;
    if (!quiet_states_.empty()) quiet_states_.clear();
  }
  // Hashing is slow, and a long run of arithmetic is quiet too.
  const int period = ++quiet_turns_ < 1024 ? 4 : 256;
  if (is_stuck_ || quiet_turns_ % period != 0) return is_stuck_;
  auto state = static_cast<std::uint64_t>(machine_.looks_at_clock);
  for (int k = 0; k < warp_count(); ++k) state = state * 31 + warp(k).fingerprint();
  return is_stuck_ = !quiet_states_.insert(state).second;
}

void Block::check_budget(Site site) {
  if (machine_.instructions > machine_.budget) throw OverBudget{site};
  if (machine_.pulse) machine_.pulse();
}

Block::Outcome Block::run() {
  for (int polling_turns = 0;;) {
    const std::int64_t changes = machine_.changes;
    polling_ = false;
    if (!run_warps()) return Outcome::ended;
    Site looping = no_site;
    for (int k = 0; k < warp_count(); ++k) {
      if (const Site site = warp(k).wake(); site != no_site) looping = site;
    }
    check_budget(looping);
    if (looping == no_site) {
      break_stall();
    } else if (repeats_itself()) {
      return Outcome::stuck;
    } else if (polling_ && (machine_.changes == changes || ++polling_turns == most_polling_turns)) {
      return Outcome::waiting;
    }
  }
}

}  // namespace treefold::check
