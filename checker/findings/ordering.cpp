#include "findings/ordering.hpp"

namespace treefold::check {
namespace {

// A clock has an entry for a thread, for a whole warp, or for a whole block.
std::uint64_t thread_key(Serial block, int thread) {
  return std::uint64_t{block} << 11 | static_cast<unsigned>(thread);
}
std::uint64_t warp_key(Serial block, int warp) { return thread_key(block, most_warps * warp_size + warp); }
std::uint64_t block_key(Serial block) { return warp_key(block, most_warps); }

bool covers(const Knowledge& knowledge, const Stamp& stamp) {
  return !knowledge.empty() && (stamp.time <= knowledge[block_key(stamp.block)] ||
                                stamp.time <= knowledge[warp_key(stamp.block, stamp.thread / warp_size)] ||
                                stamp.time <= knowledge[thread_key(stamp.block, stamp.thread)]);
}

// A flag may be written in one width and read in another.
template <class Body>
void for_each_word(const Access& access, int lane, const Body& body) {
  const std::uint64_t address = access.region.base() + access.offsets[static_cast<std::size_t>(lane)];
  for (std::int64_t byte = 0; byte < access.bytes; byte += 4)
    body(address + static_cast<std::uint64_t>(byte));
}

}  // namespace

void Ordering::Views::absorb(const Views& other) {
  known |= other.known;
  seen |= other.seen;
  fenced_in_block |= other.fenced_in_block;
  fenced |= other.fenced;
}

bool Ordering::Views::is_same_as(const Views& other) const {
  return known.is_same_as(other.known) && seen.is_same_as(other.seen) &&
         fenced_in_block.is_same_as(other.fenced_in_block) && fenced.is_same_as(other.fenced);
}

void Ordering::Meetings::add(Lanes lanes, Lanes whole_warp, Time time) {
  if (lanes == whole_warp) {
    all = time;
    has_pairs = false;
    return;
  }
  if (!std::exchange(has_pairs, true)) pairs = {};
  std::array<Time, warp_size> latest{};
  for_each_lane(lanes, [&](std::size_t lane) {
    for (std::size_t other = 0; other < warp_size; ++other)
      latest[other] = std::max(latest[other], pairs[lane][other]);
  });
  for_each_lane(lanes, [&](std::size_t lane) { latest[lane] = time; });
  for_each_lane(lanes, [&](std::size_t lane) { pairs[lane] = latest; });
}

Ordering::Observer::Observer(const Ordering& ordering, const Warp& warp, const Region& region)
    : ordering_(ordering),
      block_(ordering.clock_of(warp.block())),
      warp_(block_.warps[static_cast<std::size_t>(warp.index())]),
      first_thread_(warp.thread(0)),
      settled_(ordering.precedence_.follows_all ? ordering.first_serial_ : 1) {
  // Other blocks' records there are from before it was this block's.
  if (region.storage() == Storage::shared) settled_ = UINT32_MAX;
}

bool Ordering::Observer::follows(const Operation& operation) const {
  const Precedence& precedence = ordering_.precedence_;
  return is_over(operation, warp_.awaited_earlier_launches ? precedence.after : precedence.early);
}

bool Ordering::Observer::may_have_heard_since(const Stamp& stamp) const {
  const std::size_t index = stamp.block - ordering_.first_serial_;
  return block_.has_polled && stamp.block != block_.serial && index < ordering_.last_signals_.size() &&
         stamp.time <= ordering_.last_signals_[index];
}

Ordering::Order Ordering::Observer::order_of(const Stamp& stamp, int lane) const {
  if (plainly_follows(stamp, lane)) return Order::before;
  if (stamp.block < ordering_.first_serial_)
    return follows(ordering_.machine_.operation_of(stamp.block)) ? Order::before : Order::none;
  if (block_.threads.empty()) return Order::none;
  const Views& views =
      block_.threads[static_cast<std::size_t>(first_thread_) + static_cast<std::size_t>(lane)];
  if (covers(views.known, stamp)) return Order::before;
  return covers(views.seen, stamp) ? Order::unacquired : Order::none;
}

void Ordering::launch_started(const Operation& launch, const Precedence& precedence) {
  first_serial_ = launch.first_serial;
  precedence_ = precedence;
  last_signals_.clear();
  if (!released_.empty()) released_ = {};
}

void Ordering::block_started(const Block& block) {
  while (std::ssize(blocks_) <= block.place()) blocks_.push_back(std::make_unique<BlockClock>());
  BlockClock& clock = clock_of(block);
  clock.serial = block.serial();
  clock.now = 1;
  clock.barrier = 0;
  clock.has_polled = false;
  clock.warps.resize(static_cast<std::size_t>(block.warp_count()));
  for (WarpClock& warp : clock.warps) {
    warp.synchronised.add(0, 0, 0);
    warp.converged.add(0, 0, 0);
    warp.awaited_earlier_launches = false;
  }
  clock.threads.clear();
  clock.at_barriers = {};
  if (!clock.released.empty()) clock.released = {};
}

Ordering::Views& Ordering::views_of(const Warp& warp, int lane) {
  BlockClock& clock = clock_of(warp.block());
  clock.threads.resize(clock.warps.size() * warp_size);
  return clock.threads[static_cast<std::size_t>(warp.thread(lane))];
}

template <class ForEachThread>
void Ordering::pool(const Block& block, const ForEachThread& for_each_thread) {
  std::vector<Views>& threads = clock_of(block).threads;
  Views pooled;
  const Views* last = nullptr;
  for_each_thread([&](int thread) {
    const Views& views = threads[static_cast<std::size_t>(thread)];
    if (last == nullptr || !views.is_same_as(*last)) pooled.absorb(views);
    last = &views;
  });
  for_each_thread([&](int thread) { threads[static_cast<std::size_t>(thread)] = pooled; });
}

Knowledge Ordering::take_past(const Warp& warp, Lanes lanes) {
  BlockClock& clock = clock_of(warp.block());
  Meetings meetings = clock.warps[static_cast<std::size_t>(warp.index())].synchronised;
  meetings.add(lanes, warp.block().lanes_of(warp.index()), clock.now++);
  Knowledge own(block_key(clock.serial), clock.barrier);
  if (meetings.all > clock.barrier) own |= Knowledge(warp_key(clock.serial, warp.index()), meetings.all);
  for (int lane = 0; lane < warp_size && meetings.has_pairs; ++lane) {
    const Time time =
        meetings.pairs[static_cast<std::size_t>(first_lane(lanes))][static_cast<std::size_t>(lane)];
    if (time > clock.barrier) own |= Knowledge(thread_key(clock.serial, warp.thread(lane)), time);
  }
  Knowledge past;
  for_each_lane(lanes, [&](int lane) { past |= views_of(warp, lane).known; });
  return own |= past;
}

void Ordering::accessed(const Access& access) {
  const MemoryForm& form = access.form;
  if (form.strength == Strength::weak) return;
  BlockClock& clock = clock_of(access.warp.block());
  const bool reaches_device = form.scope == Scope::device && access.region.storage() != Storage::shared;
  if (reaches_device) {
    clock.has_polled |= form.watches;
    const auto index = static_cast<std::size_t>(access.warp.block().index());
    last_signals_.resize(std::max(last_signals_.size(), index + 1));
    if (access.kind != Access::Kind::read) last_signals_[index] = clock.now++;
  }
  if (!form.releases && clock.threads.empty() && released_.empty()) return;
  for_each_lane(access.lanes, [&](int lane) {
    Views& views = views_of(access.warp, lane);
    if (access.kind != Access::Kind::write) {
      Knowledge& learnt = form.acquires ? views.known : views.seen;
      for_each_word(access, lane, [&](std::uint64_t address) {
        if (const auto found = clock.released.find(address); found != clock.released.end())
          learnt |= found->second;
        if (const auto found = released_.find(address); found != released_.end() && reaches_device)
          learnt |= found->second;
      });
    }
    if (access.kind == Access::Kind::read) return;
    const Knowledge past = form.releases ? take_past(access.warp, lane_bit(lane)) : Knowledge{};
    for_each_word(access, lane, [&](std::uint64_t address) {
      if (form.releases || !views.fenced_in_block.empty())
        (clock.released[address] |= views.fenced_in_block) |= past;
      if (reaches_device && (form.releases || !views.fenced.empty()))
        (released_[address] |= views.fenced) |= past;
    });
  });
}

void Ordering::fenced(const Warp& warp, Lanes lanes, const MemoryForm& form) {
  if (form.acquires) {
    // Lanes mostly agree, and then share one result.
    Views last;
    Knowledge result;
    for_each_lane(lanes, [&](int lane) {
      Views& views = views_of(warp, lane);
      if (!views.known.is_same_as(last.known) || !views.seen.is_same_as(last.seen)) {
        last = views;
        result = views.known;
        result |= views.seen;
      }
      views.known = result;
      views.seen = {};
    });
  }
  if (!form.releases) return;
  const Knowledge past = take_past(warp, lanes);
  Views fenced;
  for_each_lane(lanes, [&](int lane) {
    fenced.fenced_in_block |= views_of(warp, lane).fenced_in_block;
    fenced.fenced |= views_of(warp, lane).fenced;
  });
  fenced.fenced_in_block |= past;
  if (form.scope == Scope::device) fenced.fenced |= past;
  for_each_lane(lanes, [&](int lane) {
    views_of(warp, lane).fenced_in_block = fenced.fenced_in_block;
    views_of(warp, lane).fenced = fenced.fenced;
  });
}

void Ordering::awaited_earlier_launches(const Warp& warp) {
  clock_of(warp.block()).warps[static_cast<std::size_t>(warp.index())].awaited_earlier_launches = true;
}

void Ordering::lanes_met(const Warp& warp, Lanes lanes, bool orders_memory) {
  BlockClock& clock = clock_of(warp.block());
  WarpClock& warp_clock = clock.warps[static_cast<std::size_t>(warp.index())];
  const Lanes whole_warp = warp.block().lanes_of(warp.index());
  if (orders_memory) warp_clock.synchronised.add(lanes, whole_warp, clock.now);
  warp_clock.converged.add(lanes, whole_warp, clock.now++);
  if (clock.threads.empty()) return;
  pool(warp.block(),
       [&](const auto& visit) { for_each_lane(lanes, [&](int lane) { visit(warp.thread(lane)); }); });
}

void Ordering::barrier_reached(const Warp& warp, Lanes lanes, int number) {
  Views& gathered = clock_of(warp.block()).at_barriers[static_cast<std::size_t>(number)];
  gathered.known |= take_past(warp, lanes);
  for_each_lane(lanes, [&](int lane) { gathered.absorb(views_of(warp, lane)); });
}

void Ordering::barrier_opened(const Block& block, int number, bool forced) {
  BlockClock& clock = clock_of(block);
  const Views gathered = std::exchange(clock.at_barriers[static_cast<std::size_t>(number)], {});
  if (block.barrier(number).expected != 0 && !forced) {
    for (int k = 0; k < block.warp_count(); ++k) {
      for (const Strand& strand : block.warp(k).strands()) {
        if (strand.state == Strand::State::at_barrier && strand.barrier == number)
          for_each_lane(strand.lanes, [&](int lane) { views_of(block.warp(k), lane).absorb(gathered); });
      }
    }
    return;
  }
  clock.barrier = clock.now++;
  if (std::ranges::any_of(clock.warps, &WarpClock::awaited_earlier_launches))
    for (WarpClock& warp : clock.warps) warp.awaited_earlier_launches = true;
  if (clock.threads.empty()) return;
  pool(block, [&](const auto& visit) {
    for (int thread = 0; thread < block.threads(); ++thread) visit(thread);
  });
}

}  // namespace treefold::check
