#include "findings/race.hpp"

namespace treefold::check {
namespace {

using Order = Ordering::Order;

std::uint16_t flags_of(const Access& access) {
  const MemoryForm& form = access.form;
  const auto flag = [](bool holds, Record::Flags bit) { return holds ? bit : 0; };
  return static_cast<std::uint16_t>(flag(access.kind != Access::Kind::read, Record::writes) |
                                    flag(form.strength != Strength::weak, Record::strong) |
                                    flag(form.scope == Scope::block, Record::block_scoped) |
                                    flag(form.strength == Strength::atomic, Record::atomic) |
                                    flag(form.watches && form.strength != Strength::weak, Record::watches) |
                                    flag(form.is_stored, Record::stored) |
                                    flag(access.kind == Access::Kind::incoming, Record::incoming));
}

// Volatile makes a flag sound, but not data, which needs a barrier or a fence like any other.
bool is_volatile_data(const Record& record) {
  return !record.is(Record::writes) && !record.is(Record::atomic) && !record.is(Record::watches);
}

bool is_on_its_way(const Record& record, Serial block) {
  return record.is(Record::incoming) && record.block == block;
}

Party party_of(const Record& record) {
  return {record.block, record.thread, record.site, record.is(Record::writes), record.is(Record::atomic)};
}

}  // namespace

History& RaceListener::history_of(const Region& region) {
  return histories_.try_emplace(&region, machine_.memory, region.bytes()).first->second;
}

void RaceListener::forget_if_all_are_over(const Precedence& precedence) {
  if (!precedence.all_are_over) return;
  histories_.clear();
  spans_.clear();
}

void RaceListener::launch_started(const Operation& /*launch*/, const Precedence& precedence) {
  forget_if_all_are_over(precedence);
  overlaps_others_ = !precedence.follows_all;
  agreeing_.clear();
}

void RaceListener::launch_ended() {
  for (const auto& [key, suspect] : std::exchange(suspects_, {}))
    if (!guesses_.contains(suspect.read))
      findings_.add(key, [&finding = suspect.finding] { return finding; }, suspect.count);
}

void RaceListener::region_dropped(const Region& region) {
  histories_.erase(&region);
  spans_.erase(&region);
}

void RaceListener::report(const Race& race) {
  const auto place_of = [&](const Party& party) {
    return party.site != no_site ? party.site : number_for(machine_.operation_of(party.block).where);
  };
  const Findings::Key key = {race.hazard == Hazard::flag_never_set ? Kind::uninitialized_read : Kind::race,
                             place_of(race.earlier), place_of(race.later),
                             static_cast<int>(race.hazard) * 16 + breadth_of(race)};
  const Party& read = race.later.writes ? race.earlier : race.later;
  const Party& write = race.later.writes ? race.later : race.earlier;
  if (read.writes || read.is_atomic || !write.is_atomic)
    return findings_.add(key, [&] { return describe(machine_, race); });
  if (guesses_.contains(read.site)) return;
  const auto [entry, is_new] = suspects_.try_emplace(key);
  if (is_new) entry->second = {describe(machine_, race), read.site, 0};
  ++entry->second.count;
}

// Whoever has seen a counter reach its end, or a flag set, comes after the strong writes to that same word.
// It may then reset it, or read a value that is packed in it.
bool RaceListener::has_observed(const Record& write, const Touch& touch) {
  bool observed = false;
  touch.part.for_each([&](const Record& look) {
    if (!look.is(Record::watches) || look.block != touch.record.block ||
        (look.block == write.block && look.time < write.time))
      return;
    observed |= touch.observer.converged_since(look.stamp(), touch.lane) ||
                touch.observer.plainly_follows(look.stamp(), touch.lane);
  });
  return observed;
}

std::optional<Hazard> RaceListener::hazard_between(const Record& earlier, const Touch& touch) const {
  const Record& later = touch.record;
  if (is_on_its_way(earlier, later.block)) return Hazard::still_copying;
  if (touch.observer.plainly_follows(earlier.stamp(), touch.lane)) return std::nullopt;
  Hazard hazard = Hazard::unordered;
  if (earlier.is(Record::strong) && later.is(Record::strong)) {
    const bool out_of_scope =
        earlier.block != later.block && (earlier.is(Record::block_scoped) || later.is(Record::block_scoped));
    if (out_of_scope) {
      hazard = Hazard::narrow_scope;
    } else if (is_volatile_data(earlier) || is_volatile_data(later)) {
      hazard = Hazard::only_volatile;
    } else if (earlier.is(Record::had_no_value) && !later.is(Record::writes)) {
      hazard = Hazard::flag_never_set;
    } else {
      return std::nullopt;
    }
  }
  if (hazard <= Hazard::only_volatile && earlier.is(Record::strong) && earlier.is(Record::writes) &&
      has_observed(earlier, touch))
    return std::nullopt;
  if (!earlier.is(Record::writes) && (touch.observer.converged_since(earlier.stamp(), touch.lane) ||
                                      touch.observer.may_have_heard_since(earlier.stamp())))
    return std::nullopt;
  switch (touch.observer.order_of(earlier.stamp(), touch.lane)) {
    case Order::before: return std::nullopt;
    case Order::unacquired:  // a write waits for the branch before it, and a strong read is not cached
      if (later.is(Record::writes) || later.is(Record::strong)) return std::nullopt;
      return Hazard::unacquired;
    case Order::none: break;
  }
  if (later.is(Record::writes)) return hazard;
  const auto agreed =
      agreeing_.find({later.block, later.thread / warp_size, touch.access.region.base() + touch.offset});
  if (agreed != agreeing_.end() && has_lane(agreed->second, touch.lane) && !earlier.is(Record::atomic))
    return std::nullopt;
  return hazard;
}

// Threads may all store the same value, and each may then read it.
bool RaceListener::repeats_a_write(const Touch& touch) {
  if (touch.access.kind != Access::Kind::write || !has_lane(touch.access.unchanged, touch.lane)) return false;
  bool repeats = false;
  bool meets_atomic = false;
  touch.part.for_each([&](const Record& earlier) {
    if (!earlier.is(Record::writes) || !hazard_between(earlier, touch)) return;
    meets_atomic |= earlier.is(Record::atomic) || earlier.is(Record::incoming);
    repeats = true;
    for (const Record* record : {&earlier, &touch.record}) {
      agreeing_[{record->block, record->thread / warp_size, touch.access.region.base() + touch.offset}] |=
          lane_bit(record->thread % warp_size);
    }
  });
  return repeats && !meets_atomic;
}

// Notes what the earlier accesses show about this one, and it about them.
void RaceListener::classify(Touch& touch) {
  Record& record = touch.record;
  const bool stores_flag = record.is(Record::strong) && touch.access.kind == Access::Kind::write;
  if (has_lane(touch.access.first_ever, touch.lane)) record.flags |= Record::had_no_value;
  touch.part.for_each([&](const Record& earlier) {
    if (stores_flag && earlier.is(Record::had_no_value) && earlier.block == record.block)
      record.flags |= Record::had_no_value;
    if (earlier.is(Record::writes)) return;
    // A flag's word may hold a value too, which is read again.
    if (earlier.is(Record::watches) && record.is(Record::strong) && !record.is(Record::writes))
      record.flags |= Record::watches;
    if (touch.access.form.retries && !earlier.is(Record::atomic) && !earlier.is(Record::stored) &&
        touch.observer.is_own_warp(earlier.stamp()))
      guesses_.insert(earlier.site);
  });
}

void RaceListener::check(Touch touch) {
  classify(touch);
  if (!repeats_a_write(touch)) {
    touch.part.for_each([&](const Record& earlier) {
      if (!earlier.is(Record::writes) && !touch.record.is(Record::writes)) return;
      if (const auto hazard = hazard_between(earlier, touch))
        report({*hazard, party_of(earlier), party_of(touch.record), touch.access.region.nameplate(),
                touch.offset});
    });
  }
  const std::size_t first = History::first_plane_of(touch.record);
  const Record* oldest = touch.part.find(first);
  const bool replaces_oldest =
      oldest == nullptr || (!is_on_its_way(*oldest, touch.record.block) &&
                            touch.observer.order_of(oldest->stamp(), touch.lane) == Order::before);
  touch.part.put(replaces_oldest ? first : first + 1, touch.record);
}

void RaceListener::accessed(const Access& access) {
  const Ordering::Observer observer = ordering_.observer(access.warp, access.region);
  History& history = history_of(access.region);
  const std::uint16_t flags = flags_of(access);
  const bool is_plain = (flags & Record::strong) == 0;
  const bool writes = (flags & Record::writes) != 0;
  const bool quick_test_is_final = !overlaps_others_ && !observer.knows_more();
  for_each_lane(access.lanes, [&](int lane) {
    const Stamp stamp = observer.stamp(lane);
    const Record record = {stamp.block, stamp.time, access.site, stamp.thread, flags};
    const std::uint64_t start = access.offsets[static_cast<std::size_t>(lane)];
    history.for_each_part(start, access.bytes, [&](const History::Part& part, std::uint64_t offset) {
      const auto is_past = [&](std::size_t plane) {
        const Record* earlier = part.find(plane);
        return earlier == nullptr ||
               (observer.plainly_follows(earlier->stamp(), lane) && !is_on_its_way(*earlier, stamp.block));
      };
      // Nearly every access ends here.
      if (is_plain && !part.may_have_strong() && is_past(History::first_write) &&
          is_past(History::first_write + 1)) {
        const bool follows_oldest_read = is_past(History::first_read);
        if (!writes && (follows_oldest_read || quick_test_is_final))
          return part.put(follows_oldest_read ? History::first_read : History::first_read + 1, record);
        if (writes && follows_oldest_read && is_past(History::first_read + 1))
          return part.put(History::first_write, record);
      }
      check({access, observer, part, lane, offset, record});
    });
  });
  if (overlaps_others_) check_against_transfers(access, observer);
}

void RaceListener::delivered(const Warp& warp, int waiting_lane, const Delivery& delivery) {
  const Stamp stamp = ordering_.observer(warp, *delivery.region).stamp(waiting_lane);
  history_of(*delivery.region)
      .for_each_part(delivery.offset, delivery.bytes,
                     [&](const History::Part& part, std::uint64_t /*offset*/) {
                       for (std::size_t plane = History::first_write; plane < History::first_read; ++plane) {
                         Record* record = part.find(plane);
                         if (record != nullptr && is_on_its_way(*record, stamp.block))
                           *record = {stamp.block, stamp.time, record->site, stamp.thread, Record::writes};
                       }
                     });
}

}  // namespace treefold::check
