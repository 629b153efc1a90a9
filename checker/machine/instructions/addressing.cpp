#include "machine/instructions/addressing.hpp"

#include "machine/instructions/families.hpp"

namespace treefold::check {
namespace {

void test_space(Warp& warp, const Op& op, Lanes lanes) {
  for_each_lane(lanes, [&](int lane) {
    const std::uint64_t address = warp.in(op.in[0])[static_cast<std::size_t>(lane)];
    const Region* region = warp.machine().memory.find(address);
    Space space =
        region != nullptr && region->storage() == Storage::constant ? Space::constant : Space::global;
    if (is_in(shared_window, address)) space = Space::shared;
    if (is_in(stack_window, address)) space = Space::local;
    if (is_in(parameter_window, address)) space = Space::param;
    // A kernel's parameters lie within the global window.
    warp.set(op.out[0], lane_bit(lane),
             space == op.form.space || (space == Space::param && op.form.space == Space::global));
  });
}

}  // namespace

Space take_space(Mnemonic& mnemonic) {
  if (mnemonic.take("global")) return Space::global;
  if (mnemonic.take_one_of({"shared", "shared::cta", "shared::cluster"}) >= 0) return Space::shared;
  if (mnemonic.take("local")) return Space::local;
  if (mnemonic.take("const")) return Space::constant;
  return mnemonic.take_one_of({"param", "param::entry", "param::func"}) >= 0 ? Space::param : Space::generic;
}

void take_ordering(Mnemonic& mnemonic, MemoryForm& form) {
  if (const int order = mnemonic.take_one_of({"relaxed", "acquire", "release", "acq_rel"}); order >= 0) {
    form.strength = Strength::atomic;
    form.acquires = (order & 1) != 0;
    form.releases = (order & 2) != 0;
  }
  if (const int scope = mnemonic.take_one_of({"cta", "cluster", "gpu", "sys"}); scope >= 0)
    form.scope = scope < 2 ? Scope::block : Scope::device;
}

void take_elements(Decoder& decoder, MemoryForm& form) {
  form.type = decoder.mnemonic().type();
  form.elements = static_cast<std::uint8_t>(1 << (decoder.mnemonic().take_one_of({"v2", "v4"}) + 1));
  if (form.type == Type::b128) {
    form.type = Type::b64;
    form.elements *= 2;
  }
  form.element_bytes = static_cast<std::uint8_t>(bytes_of(form.type));
  if (form.element_bytes == 0 || form.elements > most_operands) decoder.refuse();
}

void take_cache_hints(Mnemonic& mnemonic) {
  mnemonic.take_prefixed("L1::");
  mnemonic.take_prefixed("L2::");
}

// All but shared addresses are generic already.
void decode_address_conversion(Decoder& decoder, Op& op) {
  const bool narrows = decoder.mnemonic().take("to");
  const Space space = take_space(decoder.mnemonic());
  if (space == Space::generic || decoder.mnemonic().type() != Type::u64) decoder.refuse();
  Op operands;
  decoder.add_inputs(operands, decoder.operand(1), Type::u64);
  decoder.add_outputs(operands, decoder.operand(0));
  if (space != Space::shared) {
    op = computing("mov.b64", operands.out[0], {operands.in[0]});
  } else if (narrows) {
    op = computing("cvt.u64.u32", operands.out[0], {operands.in[0]});
  } else {
    op = computing("mad.wide.u32", operands.out[0],
                   {operands.in[0], decoder.constant(1), decoder.constant(shared_window)});
  }
}

void decode_space_test(Decoder& decoder, Op& op) {
  op.execute = test_space;
  op.form.space = take_space(decoder.mnemonic());
  decoder.add_inputs(op, decoder.operand(1), Type::u64);
  decoder.add_outputs(op, decoder.operand(0));
}

Targets::Targets(Warp& warp, const Op& op, const Pointer& pointer, Lanes lanes)
    : warp_(warp), op_(op), pointer_(pointer), left_(lanes) {
  const Row& base = warp.in(pointer.slot);
  const bool is_short = pointer.space == Space::shared;
  const std::uint64_t kept = low_bits(is_short ? 32 : 64);
  const std::uint64_t window = is_short ? shared_window : 0;
  for (std::size_t lane = 0; lane < warp_size; ++lane)
    addresses_[lane] = ((base[lane] + pointer.offset) & kept) | window;
  if (warp.any_tainted()) check_taints();
}

void Targets::check_taints() {
  for_each_lane(warp_.tainted(pointer_.slot) & left_, [&](int lane) {
    const Taint taint = warp_.taint(pointer_.slot, lane);
    if ((taint.bits & low_bits(pointer_.space == Space::shared ? 32 : 64)) == 0) return;
    if ((taint.origin & was_steered) == 0) return warp_.use(taint.origin, Use::Kind::address);
    doubtful_ |= lane_bit(lane);
    doubts_[static_cast<std::size_t>(lane)] = taint.origin;
  });
}

Region* Targets::region_of(std::uint64_t address) {
  if (is_in(shared_window, address)) return &warp_.block().shared_near(address);
  if (is_in(stack_window, address)) return &warp_.stack().region();
  if (is_in(parameter_window, address)) return &warp_.block().launch().parameters;
  if (op_.hint == nullptr || !op_.hint->holds(address, 1)) op_.hint = warp_.machine().memory.find(address);
  return op_.hint;
}

bool Targets::next() {
  while (left_ != 0) {
    const int first = first_lane(left_);
    region_ = region_of(addresses_[static_cast<std::size_t>(first)]);
    lanes_ = 0;
    if (region_ != nullptr && !(pointer_.writes && region_->is_read_only())) {
      const bool on_stack = region_->storage() == Storage::stack;
      const std::uint64_t base = on_stack ? stack_window : region_->base();
      const std::int64_t room = (on_stack ? warp_.context().frame_end() : region_->bytes()) - pointer_.bytes;
      const auto end = static_cast<std::uint64_t>(std::max<std::int64_t>(room + 1, 0));
      const auto misaligned = static_cast<std::uint64_t>(pointer_.alignment - 1);
      Lanes inside = 0;
      for (std::size_t lane = 0; lane < warp_size; ++lane) {
        offsets_[lane] = addresses_[lane] - base;
        inside |= static_cast<Lanes>(offsets_[lane] < end && (addresses_[lane] & misaligned) == 0) << lane;
      }
      lanes_ = on_stack && pointer_.bytes > Stack::chunk ? 0 : inside & left_;
      if (on_stack)
        for (std::size_t lane = 0; lane < warp_size; ++lane)
          offsets_[lane] = Stack::offset_of(offsets_[lane], static_cast<int>(lane));
    }
    left_ &= ~(lanes_ | lane_bit(first));
    if (!has_lane(lanes_, first)) stray(first, region_);
    if (lanes_ != 0) return true;
  }
  return false;
}

void Targets::stray(int lane, const Region* region) {
  strays_ |= lane_bit(lane);
  const std::uint64_t address = addresses_[static_cast<std::size_t>(lane)];
  if (region == nullptr) region = warp_.machine().memory.nearest(address);
  Stray stray = {Stray::Fault::outside, warp_,   lane, warp_.site(), pointer_.writes, address,
                 pointer_.bytes,        nullptr, 0,    false};
  if (region != nullptr) {
    const bool on_stack = region->storage() == Storage::stack;
    stray.near = &region->nameplate();
    stray.offset = static_cast<std::int64_t>(address - (on_stack ? stack_window : region->base()));
    stray.freed = region->is_freed();
    const bool inside = on_stack ? stray.offset + pointer_.bytes <= warp_.context().frame_end()
                                 : region->holds(address, static_cast<std::uint64_t>(pointer_.bytes));
    if (inside)
      stray.fault =
          pointer_.writes && region->is_read_only() ? Stray::Fault::read_only : Stray::Fault::misaligned;
  }
  warp_.machine().announce(&Listener::strayed, stray);
}

void Targets::announce(const Access& access) const {
  if (region_->storage() == Storage::stack || region_->is_read_only()) return;
  if (access.kind != Access::Kind::read) {
    if (access.unchanged != access.lanes) ++warp_.machine().changes;
    for_each_lane((warp_.steered() | doubtful_) & access.lanes, [&](int lane) {
      warp_.use(has_lane(doubtful_, lane) ? doubt(lane) : warp_.steering(lane), Use::Kind::branch);
    });
  }
  warp_.machine().announce(&Listener::accessed, access);
}

Taint read_taint(Warp& warp, int lane, const Region& region, std::uint64_t offset, int bytes) {
  Taint taint = region.taint(offset, bytes);
  if (taint && taint.origin == 0) {
    const auto first = static_cast<std::int64_t>(offset) + std::countr_zero(taint.bits) / 8;
    const auto cause =
        region.storage() == Storage::stack ? Origin::Cause::unset_variable : Origin::Cause::unwritten_memory;
    taint.origin =
        warp.machine().origins.add({cause, warp.site(), warp.id(lane), &region.nameplate(), first});
  }
  return taint;
}

void write_taint(Warp& warp, Region& region, std::uint64_t offset, int bytes, Taint taint,
                 bool part_of_copy) {
  taint.bits &= low_bits(8 * bytes);
  if (taint && region.storage() != Storage::shared && region.storage() != Storage::stack) {
    // A structure's padding is copied with the rest of it.
    const bool is_copied = (taint.origin & was_computed) == 0;
    const bool is_padding = is_copied && (part_of_copy || taint.bits != low_bits(8 * bytes));
    // So are a local structure's spare members, as an empty optional's value. They leave the memory
    // unwritten.
    if (warp.machine().origins[taint.origin].cause == Origin::Cause::unset_variable &&
        (is_padding || (is_copied && bytes == 1)))
      return region.set_taint(offset, bytes, {taint.bits, 0});
    taint.origin = is_padding ? taint.origin | may_be_padding : taint.origin & ~may_be_padding;
    warp.machine().origins[taint.origin].stored_at = warp.site();
    if (region.host_reaches() && is_result(taint, offset)) warp.use(taint.origin, Use::Kind::stored_for_host);
  }
  region.set_taint(offset, bytes, taint);
}

}  // namespace treefold::check
