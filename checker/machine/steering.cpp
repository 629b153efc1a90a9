// The part of Warp that follows undefined values through branches and guards.
#include "machine/layout.hpp"
#include "machine/warp.hpp"

namespace treefold::check {

void Warp::use(OriginId origin, Use::Kind kind) const {
  machine_.announce(&Listener::undefined_used, machine_.origins[origin], Use{kind, site()});
}

void Warp::steer(int lane, OriginId origin) {
  const Fork& fork = fork_at(*context().routine, pc());
  if (fork.has_effects) return use(origin, Use::Kind::branch);
  if (has_lane(steered_, lane)) return;
  steered_ |= lane_bit(lane);
  steers_[static_cast<std::size_t>(lane)] = {running_.context, &fork, origin};
}

// What the other arm would have written is as undefined as what this one did.
void Warp::end_steering(Lanes lanes) {
  for_each_lane(lanes, [&](int lane) {
    const Steer& steer = steers_[static_cast<std::size_t>(lane)];
    if (steer.context != running_.context || steer.fork->join != pc()) return;
    for (const Slot slot : steer.fork->assigned) set_taint(slot, lane, steered_by(steer.origin));
    steered_ &= ~lane_bit(lane);
  });
}

void Warp::note_first_read(Slot slot) {
  for_each_lane(tainted(slot) & running_.lanes, [&](int lane) {
    const Taint unset = taint(slot, lane);
    if (unset.origin == not_yet_read)
      set_taint(slot, lane,
                {unset.bits, machine_.origins.add({Origin::Cause::unset_variable, site(), id(lane)})});
  });
}

void Warp::step_with_taints(const Op& op) {
  end_steering(steered_ & running_.lanes);
  if (!context().routine->unset_registers.empty()) {
    note_first_read(op.guard);
    for (std::size_t k = 0; k < op.inputs && !op.only_moves; ++k) note_first_read(op.in[k]);
  }
  Lanes lanes = running_.lanes;
  std::array<OriginId, warp_size> doubts;
  Lanes doubtful = 0;  // whose results are undefined whatever the operands
  if (op.guard != no_slot) {
    lanes = guarded(op);
    for_each_lane(tainted(op.guard) & running_.lanes, [&](int lane) {
      const Taint guard = taint(op.guard, lane);
      if ((guard.bits & 1) == 0) return;
      if (op.role == Role::branch || op.role == Role::leave) return steer(lane, guard.origin);
      if (op.role != Role::value && op.role != Role::load) return use(guard.origin, Use::Kind::branch);
      doubtful |= lane_bit(lane);
      doubts[static_cast<std::size_t>(lane)] = guard.origin;
    });
  }
  for_each_lane(steered_ & lanes, [&](int lane) {
    if (op.role == Role::effect || op.role == Role::trap) return use(steering(lane), Use::Kind::branch);
    doubtful |= lane_bit(lane);
    doubts[static_cast<std::size_t>(lane)] = steering(lane);
  });
  if (lanes != 0) op.execute(*this, op, lanes);
  for (std::size_t k = 0; k < op.outputs; ++k)
    for_each_lane(doubtful, [&](int lane) {
      set_taint(op.out[k], lane, steered_by(doubts[static_cast<std::size_t>(lane)]));
    });
}

}  // namespace treefold::check
