// ld and st.
#include "machine/instructions/addressing.hpp"
#include "machine/instructions/families.hpp"

namespace treefold::check {
namespace {

template <class Element>
Element read(const std::uint8_t* bytes) {
  Element element;
  std::memcpy(&element, bytes, sizeof element);
  return element;
}

// A signed one is extended, since its register may be wider.
template <class Element>
std::uint64_t widened(Element element) {
  return static_cast<std::uint64_t>(
      static_cast<std::conditional_t<std::is_signed_v<Element>, std::int64_t, Element>>(element));
}

template <class Element>
Lanes lanes_not_all_defined(const Targets& targets, std::uint64_t shift) {
  const Region& region = targets.region();
  if (region.is_all_defined()) return 0;
  if (region.defined_bits() == nullptr) return targets.lanes();
  Lanes lanes = 0;
  const std::uint8_t* defined = region.defined_bits() + shift;
  for_each_lane(targets.lanes(), [&](std::size_t lane) {
    lanes |= static_cast<Lanes>(read<Element>(defined + targets.offsets()[lane]) != static_cast<Element>(-1))
             << lane;
  });
  return lanes;
}

template <class Element>
void load_element(Warp& warp, const Targets& targets, Slot slot, std::uint64_t shift) {
  const std::uint8_t* data = targets.region().data() + shift;
  const Row& offsets = targets.offsets();
  Row& out = warp.out(slot);
  for_each_lane(targets.lanes(),
                [&](std::size_t lane) { out[lane] = widened(read<Element>(data + offsets[lane])); });
  warp.define(slot, targets.lanes());
  for_each_lane(lanes_not_all_defined<Element>(targets, shift), [&](int lane) {
    Taint taint = read_taint(warp, lane, targets.region(), offsets[static_cast<std::size_t>(lane)] + shift,
                             sizeof(Element));
    taint.bits = widened(static_cast<Element>(taint.bits));
    warp.set_taint(slot, lane, taint);
  });
  for_each_lane(targets.doubtful() & targets.lanes(),
                [&](int lane) { warp.set_taint(slot, lane, {~std::uint64_t{0}, targets.doubt(lane)}); });
}

template <class Element>
void load(Warp& warp, const Op& op, Lanes lanes) {
  Targets targets(warp, op, pointer_of(op, false), lanes);
  std::uint64_t seen = 0;
  while (targets.next()) {
    targets.announce(targets.access(Access::Kind::read, op.form));
    for (std::size_t k = 0; k < op.outputs; ++k)
      load_element<Element>(warp, targets, op.out[k], k * sizeof(Element));
    if (!op.form.watches || op.form.strength == Strength::weak ||
        targets.region().storage() == Storage::stack)
      continue;
    for_each_lane(targets.lanes(), [&](std::size_t lane) {
      seen = (seen * 31 + warp.out(op.out[0])[lane]) * 31 + targets.region().base() + targets.offsets()[lane];
    });
  }
  if (seen != 0) warp.polled(seen);
  for (std::size_t k = 0; k < op.outputs && targets.strays() != 0; ++k)
    warp.set(op.out[k], targets.strays(), 0);
}

// The lanes all read the same.
template <class Element>
void load_parameter(Warp& warp, const Op& op, Lanes lanes) {
  const Region& parameters = warp.block().launch().parameters;
  if (!parameters.holds(op.offset, static_cast<std::uint64_t>(op.form.bytes())))
    return load<Element>(warp, op, lanes);
  const std::uint8_t* data = parameters.data() + (op.offset - parameter_window);
  for (std::size_t k = 0; k < op.outputs; ++k)
    warp.set(op.out[k], lanes, widened(read<Element>(data + k * sizeof(Element))));
}

// Returns the lanes that changed memory.
template <class Element>
Lanes store_element(Warp& warp, const Op& op, const Targets& targets, Slot slot, std::uint64_t shift) {
  Region& region = targets.region();
  const Row& offsets = targets.offsets();
  const Row& in = warp.in(slot);
  std::uint8_t* data = region.data() + shift;
  std::uint8_t* defined = region.defined_bits();
  Lanes changed = 0;
  for_each_lane(targets.lanes(), [&](std::size_t lane) {
    const auto element = static_cast<Element>(in[lane]);
    changed |= static_cast<Lanes>(read<Element>(data + offsets[lane]) != element) << lane;
    std::memcpy(data + offsets[lane], &element, sizeof element);
    if (defined != nullptr) std::memset(defined + shift + offsets[lane], 0xff, sizeof element);
  });
  if (!warp.any_tainted()) return changed;
  const Lanes doubtful = region.storage() == Storage::stack ? warp.steered() | targets.doubtful() : 0;
  for_each_lane((warp.tainted(slot) | doubtful) & targets.lanes(), [&](int lane) {
    Taint taint = warp.taint(slot, lane);
    if (has_lane(doubtful, lane))
      taint = steered_by(has_lane(targets.doubtful(), lane) ? targets.doubt(lane) : warp.steering(lane));
    write_taint(warp, region, offsets[static_cast<std::size_t>(lane)] + shift, sizeof(Element), taint,
                op.form.part_of_copy);
  });
  return changed;
}

template <class Element>
void store(Warp& warp, const Op& op, Lanes lanes) {
  for (Targets targets(warp, op, pointer_of(op, true), lanes); targets.next();) {
    Access access = targets.access(Access::Kind::write, op.form);
    access.unchanged = access.lanes;
    if (op.form.strength != Strength::weak && targets.region().storage() != Storage::shared) {
      for_each_lane(targets.lanes(), [&](int lane) {
        const Taint taint =
            targets.region().taint(targets.offsets()[static_cast<std::size_t>(lane)], sizeof(Element));
        if (taint && taint.origin == 0) access.first_ever |= lane_bit(lane);
      });
    }
    for (std::size_t k = 0; k < op.form.elements; ++k)
      access.unchanged &= ~store_element<Element>(warp, op, targets, op.in[k + 1], k * sizeof(Element));
    targets.announce(access);
  }
}

template <class Choose>
Execute for_element(const MemoryForm& form, const Choose& choose) {
  const bool extends = is_signed(form.type);
  switch (form.element_bytes) {
    case 1: return extends ? choose(std::int8_t{}) : choose(std::uint8_t{});
    case 2: return extends ? choose(std::int16_t{}) : choose(std::uint16_t{});
    case 4: return extends ? choose(std::int32_t{}) : choose(std::uint32_t{});
    default: return choose(std::uint64_t{});
  }
}

void take_form(Decoder& decoder, MemoryForm& form) {
  Mnemonic& mnemonic = decoder.mnemonic();
  form.space = take_space(mnemonic);
  if (mnemonic.take_one_of({"volatile", "cg", "cv", "wt"}) >= 0) form.strength = Strength::informal;
  mnemonic.take_one_of({"weak", "mmio"});
  mnemonic.take_one_of({"ca", "cs", "lu", "wb"});
  if (mnemonic.take("nc")) form.strength = Strength::weak;
  take_ordering(mnemonic, form);
  take_cache_hints(mnemonic);
  take_elements(decoder, form);
}

}  // namespace

void decode_load(Decoder& decoder, Op& op) {
  op.role = Role::load;
  take_form(decoder, op.form);
  op.offset = decoder.add_address(op, decoder.operand(1));
  decoder.add_outputs(op, decoder.operand(0));
  if (op.outputs != op.form.elements) decoder.refuse();
  const bool is_uniform = op.in[0] < 0 && is_in(parameter_window, op.offset);
  op.execute = for_element(
      op.form, [&]<class Element>(Element) { return is_uniform ? load_parameter<Element> : load<Element>; });
}

void decode_store(Decoder& decoder, Op& op) {
  op.role = Role::store;
  take_form(decoder, op.form);
  op.offset = decoder.add_address(op, decoder.operand(0));
  decoder.add_inputs(op, decoder.operand(1), op.form.type);
  if (op.inputs != op.form.elements + 1) decoder.refuse();
  op.execute = for_element(
      op.form, []<class Element>(Element) -> Execute { return store<std::make_unsigned_t<Element>>; });
}

}  // namespace treefold::check
