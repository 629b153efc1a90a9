// atom and red, and the fences that give them meaning.
#include "machine/instructions/addressing.hpp"
#include "machine/instructions/families.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

// In the order of their names below. Those before `inc` are ordinary computations.
enum class Update { add, bit_and, bit_or, bit_xor, min, max, inc, dec, exch, cas };

// In global memory, and only there, a float32 addition flushes subnormals.
const Computation& computation_for(const Op& op, const Region& region) {
  static const Computation flushing = computing("add.rn.ftz.f32", 0, {0, 0}).computation;
  return op.form.type == Type::f32 && region.storage() != Storage::shared ? flushing : op.computation;
}

std::uint64_t updated(const Op& op, const Region& region, std::uint64_t old, std::uint64_t operand) {
  switch (static_cast<Update>(op.mode)) {
    case Update::inc: return old >= operand ? 0 : old + 1;
    case Update::dec: return old == 0 || old > operand ? operand : old - 1;
    case Update::exch:
    case Update::cas: return operand;
    default: return apply(computation_for(op, region), old, operand);
  }
}

Taint updated_taint(const Op& op, Taint old, Taint given, std::uint64_t operand) {
  const auto update = static_cast<Update>(op.mode);
  if (update == Update::exch || (update == Update::cas && !old)) return given;
  if (!given && update == Update::bit_and) return {old.bits & operand, old.origin};
  if (!given && update == Update::bit_or) return {old.bits & ~operand, old.origin};
  if (!old && !given) return {};
  const std::uint64_t any = old.bits | given.bits;
  return {op.computation.spread == Spread::upward ? any | -any : ~std::uint64_t{0},
          (old ? old.origin : given.origin) | was_computed};
}

// Returns what the lane saw, if it changed nothing, and otherwise 0.
std::uint64_t update_lane(Warp& warp, const Op& op, const Targets& targets, int lane) {
  const auto index = static_cast<std::size_t>(lane);
  const auto update = static_cast<Update>(op.mode);
  const std::size_t elements = op.form.elements;
  const int bytes = op.form.element_bytes;
  const std::uint64_t mask = low_bits(8 * bytes);
  Region& region = targets.region();
  const auto offset_of = [&](std::size_t k) { return targets.offsets()[index] + k * op.form.element_bytes; };

  bool writes = true;
  for (std::size_t k = 0; k < elements && update == Update::cas; ++k)
    writes &= region.read(offset_of(k), bytes) == (warp.in(op.in[1 + k])[index] & mask);
  Access access = targets.access(writes ? Access::Kind::update : Access::Kind::read, op.form);
  access.lanes = access.unchanged = lane_bit(lane);
  std::array<std::uint64_t, most_operands> olds{};
  std::array<Taint, most_operands> old_taints{};
  for (std::size_t k = 0; k < elements; ++k) {
    olds[k] = region.read(offset_of(k), bytes);
    old_taints[k] = read_taint(warp, lane, region, offset_of(k), bytes);
    if (!writes) continue;
    const Slot slot = op.in[op.inputs - elements + k];
    const std::uint64_t operand = warp.in(slot)[index] & mask;
    Taint given = warp.taint(slot, lane);
    given.bits &= mask;
    const std::uint64_t result = updated(op, region, olds[k], operand) & mask;
    if (result != olds[k]) access.unchanged = 0;
    region.write(offset_of(k), bytes, result);
    write_taint(warp, region, offset_of(k), bytes, updated_taint(op, old_taints[k], given, operand), false);
    if (update == Update::add && is_float(op.form.type)) {
      warp.machine().announce(&Listener::floats_added, FloatAddition{access, lane, offset_of(k), olds[k],
                                                                     operand, computation_for(op, region)});
    }
  }
  targets.announce(access);
  for (std::size_t k = 0; k < op.outputs; ++k) {
    warp.out(op.out[k])[index] = olds[k];
    warp.set_taint(op.out[k], lane, old_taints[k]);
  }
  return access.unchanged == 0 ? 0 : olds[0] * 31 + region.base() + offset_of(0) + 1;
}

void update(Warp& warp, const Op& op, Lanes lanes) {
  Targets targets(warp, op, pointer_of(op, true), lanes);
  std::uint64_t seen = 0;
  while (targets.next())
    for_each_lane(targets.lanes(), [&](int lane) { seen += update_lane(warp, op, targets, lane); });
  if (seen != 0 && op.form.watches) warp.polled(seen);
  for (std::size_t k = 0; k < op.outputs; ++k) warp.set(op.out[k], targets.strays(), 0);
}

Computation combining(Update update, Type type) {
  constexpr std::array opcodes = {"add", "and", "or", "xor", "min", "max"};
  return computing(join(opcodes[static_cast<std::size_t>(update)], ".", name_of(type)), 0, {0, 0})
      .computation;
}

void fence(Warp& warp, const Op& op, Lanes lanes) {
  warp.machine().announce(&Listener::fenced, warp, lanes, op.form);
}

void let_next_start(Warp& warp, const Op& /*op*/, Lanes /*lanes*/) { warp.machine().lets_next_start = true; }

void await_earlier_launches(Warp& warp, const Op& /*op*/, Lanes /*lanes*/) {
  warp.machine().announce(&Listener::awaited_earlier_launches, warp);
}

}  // namespace

void decode_atomic(Decoder& decoder, Op& op) {
  Mnemonic& mnemonic = decoder.mnemonic();
  op.execute = update;
  op.role = Role::effect;
  op.mode = mnemonic.take_one_of({"add", "and", "or", "xor", "min", "max", "inc", "dec", "exch", "cas"});
  if (op.mode < 0) decoder.refuse();
  const auto kind = static_cast<Update>(op.mode);
  op.form.space = take_space(mnemonic);
  op.form.strength = Strength::atomic;
  op.form.retries = kind == Update::cas || kind == Update::min || kind == Update::max;
  mnemonic.take("noftz");
  take_ordering(mnemonic, op.form);
  take_cache_hints(mnemonic);
  take_elements(decoder, op.form);
  if (kind < Update::inc) op.computation = combining(kind, op.form.type);

  const std::size_t address = mnemonic.opcode() == "atom" ? 1 : 0;
  const int values = kind == Update::cas ? 2 : 1;
  op.offset = decoder.add_address(op, decoder.operand(address));
  for (int k = 1; k <= values; ++k)
    decoder.add_inputs(op, decoder.operand(address + static_cast<std::size_t>(k)), op.form.type);
  if (address == 1) decoder.add_outputs(op, decoder.operand(0));
  if (op.inputs != 1 + values * op.form.elements || op.outputs > op.form.elements) decoder.refuse();
}

void decode_fence(Decoder& decoder, Op& op) {
  Mnemonic& mnemonic = decoder.mnemonic();
  // These order one thread's own accesses by different paths, which are all one here.
  if (mnemonic.take_one_of({"proxy", "mbarrier_init"}) >= 0) return mnemonic.take_prefixed("");
  op.execute = fence;
  op.form.acquires = op.form.releases = true;
  mnemonic.take("sc");
  mnemonic.take("gl");
  take_ordering(mnemonic, op.form);
}

void decode_grid_dependence(Decoder& decoder, Op& op) {
  if (decoder.mnemonic().take("wait")) op.execute = await_earlier_launches;
  if (decoder.mnemonic().take("launch_dependents")) op.execute = let_next_start;
}

}  // namespace treefold::check
