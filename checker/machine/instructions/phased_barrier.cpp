#include "machine/instructions/phased_barrier.hpp"

#include "machine/instructions/families.hpp"

namespace treefold::check {
namespace {

constexpr int barrier_bytes = 8;

// In the order of their names below.
enum class Action { arrive, arrive_drop, test_wait, try_wait, expect_tx, complete_tx, init, inval };
constexpr int expects_bytes = 8;
constexpr int takes_parity = 16;

Action action_of(const Op& op) { return static_cast<Action>(op.mode & 7); }

constexpr MemoryForm relaxed = {.strength = Strength::atomic, .scope = Scope::block, .watches = true};
constexpr MemoryForm releasing = {.strength = Strength::atomic, .scope = Scope::block, .releases = true};

// The first thread to see a phase end takes delivery of its copies, and passes them on to those that follow.
bool wait(Warp& warp, const Op& op, const Targets& targets, int lane, PhasedBarrier& barrier,
          std::uint64_t operand) {
  const bool is_over =
      (op.mode & takes_parity) != 0 ? ((barrier.phase ^ operand) & 1) != 0 : barrier.phase != operand;
  Access access = targets.access(Access::Kind::read, is_over ? op.form : relaxed);
  access.lanes = lane_bit(lane);
  targets.announce(access);
  if (!is_over || barrier.ready.empty()) return is_over;
  for (const Delivery& delivery : std::exchange(barrier.ready, {}))
    warp.machine().announce(&Listener::delivered, warp, lane, delivery);
  Access handing_on = targets.access(Access::Kind::update, releasing);
  handing_on.lanes = handing_on.unchanged = lane_bit(lane);
  targets.announce(handing_on);
  return true;
}

void update(const Op& op, PhasedBarrier& barrier, std::int64_t count) {
  const Action action = action_of(op);
  if (action == Action::init || action == Action::inval) barrier = {count, count};
  if (action == Action::complete_tx) barrier.bytes_missing -= count;
  if (action == Action::expect_tx || (op.mode & expects_bytes) != 0)
    barrier.bytes_missing += std::exchange(count, 1);
  if (action <= Action::arrive_drop) barrier.missing -= count;
  if (action == Action::arrive_drop) barrier.expected -= count;
}

void act(Warp& warp, const Op& op, Lanes lanes) {
  const Action action = action_of(op);
  const bool waits = action == Action::test_wait || action == Action::try_wait;
  bool is_fruitless = false;
  Targets targets(warp, op, pointer_of(op, true), lanes);
  while (targets.next()) {
    for_each_lane(targets.lanes(), [&](int lane) {
      const auto index = static_cast<std::size_t>(lane);
      const std::uint64_t offset = targets.offsets()[index];
      PhasedBarrier& barrier = warp.block().phased_barriers()[targets.region().base() + offset];
      const std::uint64_t operand = warp.in(op.in[1])[index];
      std::uint64_t result = barrier.phase;
      if (waits) {
        result = wait(warp, op, targets, lane, barrier, operand) ? 1 : 0;
        is_fruitless |= result == 0;
      } else {
        update(op, barrier, static_cast<std::uint32_t>(operand));
        if (action == Action::init) targets.region().set_taint(offset, barrier_bytes, {});
        Access access =
            targets.access(action >= Action::init ? Access::Kind::write : Access::Kind::update, op.form);
        access.lanes = lane_bit(lane);
        targets.announce(access);
        if (action < Action::init) advance(warp.machine(), barrier);
      }
      if (op.outputs > 0) warp.set(op.out[0], lane_bit(lane), result);
    });
  }
  if (op.outputs > 0) warp.set(op.out[0], targets.strays(), 1);
  if (is_fruitless) warp.polled(0);
}

}  // namespace

PhasedBarrier* phased_barrier_at(Warp& warp, const Op& op, Slot slot, std::uint64_t offset, Space space,
                                 int lane) {
  Targets targets(warp, op, {slot, offset, space, barrier_bytes, barrier_bytes, true}, lane_bit(lane));
  if (!targets.next()) return nullptr;
  return &warp.block()
              .phased_barriers()[targets.region().base() + targets.offsets()[static_cast<std::size_t>(lane)]];
}

void advance(Machine& machine, PhasedBarrier& barrier) {
  if (barrier.missing != 0 || barrier.bytes_missing != 0) return;
  ++machine.changes;
  ++barrier.phase;
  barrier.missing = barrier.expected;
  barrier.ready.insert(barrier.ready.end(), barrier.due.begin(), barrier.due.end());
  barrier.due.clear();
}

void decode_phased_barrier(Decoder& decoder, Op& op) {
  Mnemonic& mnemonic = decoder.mnemonic();
  op.mode = mnemonic.take_one_of(
      {"arrive", "arrive_drop", "test_wait", "try_wait", "expect_tx", "complete_tx", "init", "inval"});
  if (op.mode < 0) decoder.refuse();
  const Action action = action_of(op);
  op.mode |= (mnemonic.take("expect_tx") ? expects_bytes : 0) | (mnemonic.take("parity") ? takes_parity : 0);
  mnemonic.take("noComplete");
  op.execute = act;
  op.role = Role::effect;
  op.form = {.space = take_space(mnemonic),
             .element_bytes = barrier_bytes,
             .strength = action == Action::init ? Strength::weak : Strength::atomic,
             .scope = Scope::block,
             .acquires = action == Action::test_wait || action == Action::try_wait,
             .releases = action <= Action::arrive_drop};
  take_ordering(mnemonic, op.form);
  const std::size_t address = action <= Action::try_wait ? 1 : 0;
  op.offset = decoder.add_address(op, decoder.operand(address));
  if (address + 1 < decoder.operand_count()) {
    decoder.add_inputs(op, decoder.operand(address + 1), Type::u64);
  } else {
    op.add_input(decoder.constant(1));
  }
  if (address == 1) decoder.add_outputs(op, decoder.operand(0));
}

}  // namespace treefold::check
