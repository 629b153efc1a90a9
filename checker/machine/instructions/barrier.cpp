#include "machine/instructions/barrier.hpp"

#include "machine/instructions/families.hpp"

namespace treefold::check {
namespace {

// In the order of their names below.
enum class Arrival { waits, passes, counts, all, any };
constexpr int aligned_flag = 8;

Arrival arrival_of(const Op& op) { return static_cast<Arrival>(op.mode & ~aligned_flag); }

// The inputs are the barrier's number, the count of threads and the predicate.
void arrive(Warp& warp, const Op& op, Lanes lanes) {
  const auto first = static_cast<std::size_t>(first_lane(lanes));
  const auto number = static_cast<int>(warp.in(op.in[0])[first] % barrier_count);
  Barrier& barrier = warp.block().use_barrier(number);
  barrier.expected = static_cast<int>(warp.in(op.in[1])[first] & 0xffff);
  barrier.arrivals.push_back({warp.index(), lanes, warp.site()});
  Lanes& arrived = barrier.arrived[static_cast<std::size_t>(warp.index())];
  arrived |= lanes;
  if (arrival_of(op) >= Arrival::counts) {
    for_each_lane(lanes, [&](int lane) {
      barrier.agreeing += static_cast<int>(warp.in(op.in[2])[static_cast<std::size_t>(lane)] & 1);
      if (const Taint taint = warp.taint(op.in[2], lane); (taint.bits & 1) != 0)
        barrier.taint = {~std::uint64_t{0}, taint.origin | was_computed};
    });
  }
  const auto state = arrival_of(op) == Arrival::passes ? Strand::State::ready : Strand::State::at_barrier;
  warp.divert({&warp.context(), warp.pc() + 1, lanes, state, number});
  // One with a count opens for the first to come. The others are looked at when every warp has run.
  if (barrier.expected == 0) return;
  warp.machine().announce(&Listener::barrier_reached, warp, lanes, number);
  warp.block().open_barrier_if_full(number);
  warp.look_into(warp.context());
}

void give_result(Warp& warp, const Strand& strand, const Barrier& barrier) {
  const Op& op = strand.last_op();
  int result = barrier.agreeing;
  if (arrival_of(op) == Arrival::any) result = std::min(result, 1);
  if (arrival_of(op) == Arrival::all) {
    for (const Lanes lanes : barrier.arrived) result -= std::popcount(lanes);
    result = result == 0 ? 1 : 0;
  }
  warp.look_into(*strand.context);
  warp.set(op.out[0], strand.lanes, static_cast<std::uint64_t>(result));
  if (barrier.taint)
    for_each_lane(strand.lanes, [&](int lane) { warp.set_taint(op.out[0], lane, barrier.taint); });
}

}  // namespace

void release_from_barrier(Block& block, int number, const Barrier& barrier) {
  for (int k = 0; k < block.warp_count(); ++k) {
    for (Strand& strand : block.warp(k).strands()) {
      if (strand.state != Strand::State::at_barrier || strand.barrier != number) continue;
      if (strand.last_op().outputs > 0) give_result(block.warp(k), strand, barrier);
      strand.state = Strand::State::ready;
    }
  }
}

bool is_aligned_barrier(const Op& op) { return (op.mode & aligned_flag) != 0; }

void decode_barrier(Decoder& decoder, Op& op) {
  Mnemonic& mnemonic = decoder.mnemonic();
  if (mnemonic.take("warp")) return decode_warp_barrier(decoder, op);
  mnemonic.take("cta");
  const bool reduces = mnemonic.take("red");
  const int kind = mnemonic.take_one_of({"sync", "arrive", "popc", "and", "or"});
  if (kind < 0 || reduces != (static_cast<Arrival>(kind) >= Arrival::counts)) decoder.refuse();
  op.execute = arrive;
  op.role = Role::effect;
  op.mode = kind | (mnemonic.take("aligned") || mnemonic.opcode() == "bar" ? aligned_flag : 0);
  const std::size_t first = reduces ? 1 : 0;
  decoder.add_inputs(op, decoder.operand(first), Type::u32);
  if (decoder.operand_count() > 2 * first + 1) {
    decoder.add_inputs(op, decoder.operand(first + 1), Type::u32);
  } else {
    op.add_input(decoder.constant(0));
  }
  if (!reduces) return;
  decoder.add_inputs(op, decoder.operand(decoder.operand_count() - 1), Type::pred);
  decoder.add_outputs(op, decoder.operand(0));
}

}  // namespace treefold::check
