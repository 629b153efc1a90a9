#include "machine/instructions/collective.hpp"

#include "machine/block.hpp"

namespace treefold::check {
namespace {

using State = Strand::State;

Lanes mask_of(const Row& masks, int lane) {
  return static_cast<Lanes>(masks[static_cast<std::size_t>(lane)]);
}

// A waiting strand's lanes all have the same.
Lanes mask_of(Warp& warp, const Strand& strand) {
  warp.look_into(*strand.context);
  return mask_of(warp.in(strand.last_op().in[0]), first_lane(strand.lanes));
}

void gather(const Warp& warp, const Op& op, Lanes lanes, Meeting& meeting) {
  meeting.lanes |= lanes;
  for (std::size_t k = 1; k < op.inputs; ++k) {
    const Row& row = warp.in(op.in[k]);
    for_each_lane(lanes, [&](std::size_t lane) { meeting.in[k - 1][lane] = row[lane]; });
    const Lanes tainted = warp.tainted(op.in[k]) & lanes;
    meeting.tainted[k - 1] |= tainted;
    for_each_lane(tainted, [&](int lane) {
      meeting.taints[k - 1][static_cast<std::size_t>(lane)] = warp.taint(op.in[k], lane);
    });
  }
}

void scatter(Warp& warp, const Op& op, Lanes lanes, const Meeting& meeting) {
  for (std::size_t k = 0; k < op.outputs; ++k) {
    Row& row = warp.out(op.out[k]);
    for_each_lane(lanes, [&](std::size_t lane) { row[lane] = meeting.out[k][lane]; });
    warp.define(op.out[k], lanes);
    for_each_lane(meeting.spoilt[k] & lanes, [&](int lane) {
      warp.set_taint(op.out[k], lane, meeting.spoils[k][static_cast<std::size_t>(lane)]);
    });
  }
}

// It is too large to clear for each instruction.
Meeting& fresh_meeting(Lanes mask, bool is_broken) {
  static Meeting meeting;
  meeting.lanes = 0;
  meeting.mask = mask;
  meeting.is_broken = is_broken;
  meeting.tainted = {};
  meeting.spoilt = {};
  return meeting;
}

void hold(const Warp& warp, const Op& op, Site site, Meeting& meeting) {
  exchange(warp, op, site, meeting);
  const Lanes exited = meeting.mask & warp.block().lanes_of(warp.index()) & ~warp.live();
  warp.machine().announce(&Listener::lanes_met, warp, meeting.lanes | exited, orders_memory(op));
}

void hold_here(Warp& warp, const Op& op, Lanes lanes, Lanes mask, bool is_broken) {
  Meeting& meeting = fresh_meeting(mask, is_broken);
  gather(warp, op, lanes, meeting);
  hold(warp, op, warp.site(), meeting);
  scatter(warp, op, lanes, meeting);
}

// Among lanes that are at the instruction together.
bool masks_are_sound(const Warp& warp, const Row& masks, Lanes lanes) {
  bool sound = true;
  for_each_value(masks, warp_size, lanes, [&](Lanes same, std::uint64_t value) {
    const auto mask = static_cast<Lanes>(value);
    if (!sound || same == (mask & lanes)) return;
    MaskFault fault = {MaskFault::Kind::masks_differ, warp, warp.site(), first_lane(same), mask};
    if ((same & ~mask) != 0) {
      fault.kind = MaskFault::Kind::caller_left_out;
      fault.lane = first_lane(same & ~mask);
    } else {
      fault.other_lane = first_lane(mask & lanes & ~same);
      fault.other_mask = mask_of(masks, fault.other_lane);
    }
    warp.machine().announce(&Listener::mask_broken, fault);
    sound = false;
  });
  return sound;
}

// The strands that wait for the same thing as this one, itself included.
std::vector<Strand*> partners_of(Warp& warp, const Strand& strand) {
  const Lanes mask = mask_of(warp, strand);
  std::vector<Strand*> partners;
  for (Strand& other : warp.strands()) {
    if (other.state == State::at_collective && other.last_op().mode == strand.last_op().mode &&
        other.last_op().form.type == strand.last_op().form.type && mask_of(warp, other) == mask)
      partners.push_back(&other);
  }
  return partners;
}

Lanes missing_from(Warp& warp, const std::vector<Strand*>& partners) {
  Lanes missing = mask_of(warp, *partners.front()) & warp.live();
  for (const Strand* partner : partners) missing &= ~partner->lanes;
  return missing;
}

void hold_among(Warp& warp, const std::vector<Strand*>& partners) {
  Meeting& meeting = fresh_meeting(mask_of(warp, *partners.front()), false);
  for (const Strand* partner : partners) {
    warp.look_into(*partner->context);
    gather(warp, partner->last_op(), partner->lanes, meeting);
  }
  hold(warp, partners.front()->last_op(), partners.front()->last_site(), meeting);
  for (Strand* partner : partners) {
    warp.look_into(*partner->context);
    scatter(warp, partner->last_op(), partner->lanes, meeting);
    partner->state = State::ready;
  }
}

}  // namespace

void meet(Warp& warp, const Op& op, Lanes lanes) {
  for_each_lane(warp.tainted(op.in[0]) & lanes & ~warp.steered(), [&](int lane) {
    const Taint taint = warp.taint(op.in[0], lane);
    if (static_cast<Lanes>(taint.bits) != 0) warp.use(taint.origin, Use::Kind::branch);
  });
  const Row masks = warp.in(op.in[0]);
  if (!masks_are_sound(warp, masks, lanes)) return hold_here(warp, op, lanes, lanes, true);
  bool waits = false;
  while (lanes != 0) {
    const Lanes mask = mask_of(masks, first_lane(lanes));
    const Lanes here = mask & lanes;
    lanes &= ~here;
    if (here == (mask & warp.live())) {
      hold_here(warp, op, here, mask, false);
    } else {
      warp.divert({&warp.context(), warp.pc() + 1, here, State::at_collective});
      waits = true;
    }
  }
  if (!waits) return;
  complete_collectives(warp);
  warp.look_into(warp.context());
}

bool complete_collectives(Warp& warp) {
  bool any = false;
  for (const Strand& strand : warp.strands()) {
    if (strand.state != State::at_collective) continue;
    const std::vector<Strand*> partners = partners_of(warp, strand);
    if (missing_from(warp, partners) != 0) continue;
    hold_among(warp, partners);
    any = true;
  }
  return any;
}

bool force_collectives(Warp& warp) {
  const auto strand = std::ranges::find(warp.strands(), State::at_collective, &Strand::state);
  if (strand == warp.strands().end()) return false;
  const std::vector<Strand*> partners = partners_of(warp, *strand);
  MaskFault fault = {MaskFault::Kind::never_came, warp, strand->last_site(), first_lane(strand->lanes),
                     mask_of(warp, *strand)};
  fault.other_lane = first_lane(missing_from(warp, partners));
  for (const Strand& other : warp.strands())
    if (has_lane(other.lanes, fault.other_lane % warp_size)) fault.other_site = other.last_site();
  warp.machine().announce(&Listener::mask_broken, fault);
  hold_among(warp, partners);
  return true;
}

}  // namespace treefold::check
