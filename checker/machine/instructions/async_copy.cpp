// cp.async and cp.async.bulk. The bytes move at once, but count as on their way until a thread waits for
// them.
#include "machine/instructions/families.hpp"
#include "machine/instructions/phased_barrier.hpp"

namespace treefold::check {
namespace {

enum Input : std::size_t {
  destination,
  source,
  size,
  last
};  // the last is the bytes to read, or the barrier
constexpr std::int64_t bulk_alignment = 16;
constexpr MemoryForm plain{};

std::int64_t count_in(const Warp& warp, Slot slot, int lane) {
  return static_cast<std::uint32_t>(warp.in(slot)[static_cast<std::size_t>(lane)]);
}

void copy_bytes(Warp& warp, int lane, const Region& from, std::uint64_t start, const Delivery& to,
                std::int64_t bytes) {
  if (from.is_all_defined()) return to.region->copy_from(from, start, to.offset, bytes);
  for (std::uint64_t done = 0; done < static_cast<std::uint64_t>(bytes); done += 4) {
    const auto count = static_cast<int>(std::min<std::uint64_t>(4, static_cast<std::uint64_t>(bytes) - done));
    to.region->write(to.offset + done, count, from.read(start + done, count));
    write_taint(warp, *to.region, to.offset + done, count, read_taint(warp, lane, from, start + done, count),
                true);
  }
}

using Deliveries = std::array<Delivery, warp_size>;

// `op.form.space` is the destination's, and the source's is the other. Bytes past `read` are zeros. The lanes
// all give the same sizes. Returns those that have a delivery.
Lanes copy(Warp& warp, const Op& op, Lanes lanes, std::int64_t read, std::int64_t alignment,
           Deliveries& deliveries) {
  const bool inwards = op.form.space == Space::shared;
  const std::int64_t bytes = count_in(warp, op.in[size], first_lane(lanes));
  if (bytes == 0) return 0;
  read = std::min(read, bytes);
  const Pointer origin = {op.in[source], 0, inwards ? Space::global : Space::shared, read, alignment, false};
  Targets to(warp, op, {op.in[destination], 0, op.form.space, bytes, alignment, true}, lanes);
  while (to.next()) {
    for_each_lane(to.lanes(), [&](std::size_t lane) {
      deliveries[lane] = {&to.region(), to.offsets()[lane], bytes};
      if (read == bytes) return;
      std::fill_n(to.region().data() + to.offsets()[lane], bytes, 0);
      to.region().define(to.offsets()[lane], bytes);
    });
    Targets from(warp, op, origin, read > 0 ? to.lanes() : 0);
    while (from.next()) {
      from.announce(from.access(Access::Kind::read, plain));
      for_each_lane(from.lanes(), [&](std::size_t lane) {
        copy_bytes(warp, static_cast<int>(lane), from.region(), from.offsets()[lane], deliveries[lane], read);
      });
    }
    for_each_lane(from.strays(), [&](std::size_t lane) { to.region().define(to.offsets()[lane], bytes); });
    to.announce(to.access(inwards ? Access::Kind::incoming : Access::Kind::write, plain));
  }
  return lanes & ~to.strays();
}

void start_copy(Warp& warp, const Op& op, Lanes lanes) {
  Deliveries deliveries;
  for_each_value(warp.in(op.in[last]), 32, lanes, [&](Lanes same, std::uint64_t read) {
    for_each_lane(copy(warp, op, same, static_cast<std::int64_t>(read), op.mode, deliveries),
                  [&](std::size_t lane) {
                    Copies& copies = warp.copies()[lane];
                    copies.pending.emplace_back(deliveries[lane], copies.groups);
                  });
  });
}

void start_bulk_copy(Warp& warp, const Op& op, Lanes lanes) {
  Deliveries deliveries;
  for_each_lane(lanes, [&](int lane) {
    const std::int64_t bytes = count_in(warp, op.in[size], lane);
    const bool is_made = copy(warp, op, lane_bit(lane), bytes, bulk_alignment, deliveries) != 0;
    if (op.form.space != Space::shared) return;
    PhasedBarrier* barrier = phased_barrier_at(warp, op, op.in[last], 0, Space::shared, lane);
    if (barrier == nullptr) return;
    if (is_made) barrier->due.push_back(deliveries[static_cast<std::size_t>(lane)]);
    barrier->bytes_missing -= bytes;
    advance(warp.machine(), *barrier);
  });
}

void commit_group(Warp& warp, const Op& /*op*/, Lanes lanes) {
  for_each_lane(lanes, [&](std::size_t lane) { ++warp.copies()[lane].groups; });
}

// For all but the last `op.mode` groups. With -1 that takes in the copies that are in no group yet.
void wait_for_groups(Warp& warp, const Op& op, Lanes lanes) {
  for_each_lane(lanes, [&](int lane) {
    Copies& copies = warp.copies()[static_cast<std::size_t>(lane)];
    std::erase_if(copies.pending, [&](const std::pair<Delivery, int>& copy) {
      if (copy.second >= copies.groups - op.mode) return false;
      warp.machine().announce(&Listener::delivered, warp, lane, copy.first);
      return true;
    });
  });
}

// `op.mode` is the arrivals that it counts as.
void hand_to_barrier(Warp& warp, const Op& op, Lanes lanes) {
  for_each_lane(lanes, [&](int lane) {
    PhasedBarrier* barrier = phased_barrier_at(warp, op, op.in[0], op.offset, op.form.space, lane);
    if (barrier == nullptr) return;
    for (const auto& [delivery, group] :
         std::exchange(warp.copies()[static_cast<std::size_t>(lane)].pending, {}))
      barrier->due.push_back(delivery);
    barrier->missing -= op.mode;
    advance(warp.machine(), *barrier);
  });
}

// An op has room for only one offset, and a copy has several addresses.
void add_whole_address(Decoder& decoder, Op& op, const Operand& operand) {
  Op address = {.form = {.space = Space::shared}};
  const std::uint64_t offset = decoder.add_address(address, operand);
  op.add_input(offset == 0 ? address.in[0] : decoder.temporary());
  if (offset != 0)
    decoder.emit(computing("add.u64", op.in[op.inputs - 1U], {address.in[0], decoder.constant(offset)}));
}

void add_copy_operands(Decoder& decoder, Op& op) {
  op.role = Role::effect;
  add_whole_address(decoder, op, decoder.operand(destination));
  add_whole_address(decoder, op, decoder.operand(source));
  decoder.add_inputs(op, decoder.operand(size), Type::u32);
}

void decode_bulk_copy(Decoder& decoder, Op& op) {
  Mnemonic& mnemonic = decoder.mnemonic();
  // A copy outwards is over at once, so there is nothing to wait for.
  if (mnemonic.take_one_of({"prefetch", "commit_group", "wait_group"}) >= 0)
    return mnemonic.take_prefixed("");
  const int completion = mnemonic.take_one_of({"mbarrier::complete_tx::bytes", "bulk_group"});
  if (completion < 0 || take_space(mnemonic) != Space::global || take_space(mnemonic) != Space::shared)
    decoder.refuse();
  take_cache_hints(mnemonic);
  op.execute = start_bulk_copy;
  op.form.space = completion == 0 ? Space::shared : Space::global;
  add_copy_operands(decoder, op);
  if (completion == 0) add_whole_address(decoder, op, decoder.operand(last));
}

void decode_small_copy(Decoder& decoder, Op& op) {
  Mnemonic& mnemonic = decoder.mnemonic();
  const std::size_t operands = decoder.operand_count() - (mnemonic.take("L2::cache_hint") ? 1 : 0);
  take_cache_hints(mnemonic);
  const std::uint64_t bytes = decoder.operand(size).value;
  if (mnemonic.take_one_of({"ca", "cg"}) < 0 || take_space(mnemonic) != Space::global ||
      take_space(mnemonic) != Space::shared || (bytes != 4 && bytes != 8 && bytes != 16))
    decoder.refuse();
  op.execute = start_copy;
  op.form.space = Space::shared;
  op.mode = static_cast<int>(bytes);
  add_copy_operands(decoder, op);
  const Operand& read = decoder.operand(operands > last ? last : size);
  decoder.add_inputs(op, read, Type::u32);
  if (decoder.register_type(read) != Type::pred) return;
  const Slot ignores_source = std::exchange(op.in[last], decoder.temporary());
  decoder.emit(computing("selp.u32", op.in[last], {decoder.constant(0), op.in[size], ignores_source}));
}

}  // namespace

void decode_copy(Decoder& decoder, Op& op) {
  Mnemonic& mnemonic = decoder.mnemonic();
  if (!mnemonic.take("async")) decoder.refuse();
  if (mnemonic.take("bulk")) return decode_bulk_copy(decoder, op);
  if (mnemonic.take("commit_group")) {
    op.execute = commit_group;
  } else if (const int wait = mnemonic.take_one_of({"wait_all", "wait_group"}); wait >= 0) {
    op.execute = wait_for_groups;
    op.mode = wait == 0 ? -1 : static_cast<std::uint16_t>(decoder.operand(0).value);
  } else if (mnemonic.take("mbarrier") && mnemonic.take("arrive")) {
    op.execute = hand_to_barrier;
    op.mode = mnemonic.take("noinc") ? 1 : 0;
    op.form.space = take_space(mnemonic);
    op.offset = decoder.add_address(op, decoder.operand(0));
  } else {
    decode_small_copy(decoder, op);
  }
}

}  // namespace treefold::check
