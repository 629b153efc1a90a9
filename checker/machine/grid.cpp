#include "machine/grid.hpp"

#include "machine/stop.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

constexpr std::int64_t grid_workspace_bytes = 64;

}  // namespace

Block& Grid::idle_block() {
  if (idle_.empty()) {
    if (places_used_ == blocks_.size())
      blocks_.push_back(std::make_unique<Block>(machine_, static_cast<int>(blocks_.size())));
    return *blocks_[places_used_++];
  }
  Block& block = *idle_.back();
  idle_.pop_back();
  return block;
}

void Grid::stop_at_deadlock(std::int64_t unstarted) {
  for (const Block* block : resident_) {
    for (int k = 0; k < block->warp_count(); ++k) {
      const Site poll = block->warp(k).last_poll();
      const Region* flag = poll != no_site ? machine_.sites.op_at(poll).hint : nullptr;
      if (flag != nullptr && flag->storage() == Storage::pinned)
        throw Stop{machine_.sites.trace_of(poll),
                   "the kernel waits for the host, which does not go on while a kernel runs"};
    }
  }
  const std::vector<const Block*> resident(resident_.begin(), resident_.end());
  machine_.announce(&Listener::deadlocked, std::span(resident), unstarted);
  throw Stop{resident.front()->launch().operation.where,
             "this kernel never ends, so the rest of the program did not run"};
}

void Grid::run_blocks(const Launch& launch, std::int64_t most_resident) {
  const std::int64_t count = launch.operation.grid.count();
  std::int64_t started = 0;
  while (started < count || !resident_.empty()) {
    const std::int64_t changes = machine_.changes;
    // A few at first, since a wait is often for the very next block, and then ever more.
    const std::int64_t room = std::min(count - started, most_resident - std::ssize(resident_));
    const std::int64_t more = std::min(room, std::max<std::int64_t>(1, std::ssize(resident_)));
    for (std::int64_t k = 0; k < more; ++k) {
      resident_.push_back(&idle_block());
      resident_.back()->start(launch, started++);
    }
    bool all_stuck = true;
    const std::size_t ended = std::erase_if(resident_, [&](Block* block) {
      const Block::Outcome outcome = block->run();
      all_stuck &= outcome == Block::Outcome::stuck;
      if (outcome != Block::Outcome::ended) return false;
      idle_.push_back(block);
      return true;
    });
    if (all_stuck && more == 0 && machine_.changes == changes) stop_at_deadlock(count - started);
    if (ended > 0 && (started < count || !resident_.empty())) idle_.back()->check_budget(no_site);
  }
}

void Grid::end_launch() {
  machine_.announce(&Listener::launch_ended);
  for (std::size_t place = 0; place < places_used_; ++place) blocks_[place]->drop_shared_memory();
  places_used_ = 0;
  resident_.clear();
  idle_.clear();
}

void Grid::run(const LaunchRequest& request, const Operation& launch, const Precedence& precedence) {
  if (machine_.instructions > machine_.budget) throw_over_budget(launch, no_site);
  Nameplate nameplate = {Storage::parameters, "the kernel's parameters", std::ssize(request.parameters)};
  Region parameters(nameplate, parameter_window, nameplate.bytes);
  std::ranges::copy(request.parameters, parameters.data());
  parameters.define(0, nameplate.bytes);
  if (dynamic_shared_ == nullptr || dynamic_shared_->bytes != request.dynamic_shared_bytes)
    dynamic_shared_ =
        &machine_.memory.keep({Storage::shared, "dynamic shared memory", request.dynamic_shared_bytes});
  std::uint64_t workspace = 0;
  if (request.cooperative) {
    Region& region = machine_.memory.allocate({Storage::device, "the grid's barrier", grid_workspace_bytes});
    region.define(0, grid_workspace_bytes);
    workspace = region.base();
  }

  const Launch running = {launch,           machine_.sites.root(request.kernel), parameters,
                          *dynamic_shared_, request.static_shared_bytes,         workspace};
  machine_.announce(&Listener::launch_started, launch, precedence);
  try {
    run_blocks(running, request.most_resident_blocks);
  } catch (const OverBudget& over) {
    end_launch();
    throw_over_budget(launch, over.site);
  } catch (...) {
    end_launch();
    throw;
  }
  end_launch();
}

void Grid::throw_over_budget(const Operation& launch, Site site) const {
  Trace where = machine_.sites.trace_of(site);
  if (where.places.empty()) where = launch.where;
  throw Stop{std::move(where), join("the budget of ", machine_.budget,
                                    " instructions ran out; use a smaller input, or raise --budget")};
}

}  // namespace treefold::check
