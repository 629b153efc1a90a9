// Instructions whose results depend on their operands alone, and how undefined bits pass through them.
#include "machine/instructions/families.hpp"
#include "machine/warp.hpp"

namespace treefold::check {
namespace {

using Bits = std::array<Row, most_operands>;
constexpr std::uint64_t every_bit = ~std::uint64_t{0};

Rows rows_of(Warp& warp, const Op& op) {
  Rows rows;
  for (std::size_t k = 0; k < op.inputs; ++k) rows.in[k] = &warp.in(op.in[k]);
  for (std::size_t k = 0; k < op.outputs; ++k) rows.out[k] = &warp.out(op.out[k]);
  return rows;
}

// Tries each input's undefined bits as all zeros and as all ones, and notes the bits that differ.
void spread_bitwise(const Op& op, const Rows& actual, const Bits& undefined, unsigned inputs, Lanes lanes,
                    Bits& spoilt) {
  Bits in;
  Bits out;
  Bits first;
  for (unsigned ones = inputs;; ones = (ones - 1) & inputs) {
    Rows trial = actual;
    for (std::size_t k = 0; k < op.inputs; ++k) {
      if ((inputs >> k & 1) == 0) continue;
      for_each_lane(lanes, [&](std::size_t lane) {
        in[k][lane] =
            ((*actual.in[k])[lane] & ~undefined[k][lane]) | ((ones >> k & 1) != 0 ? undefined[k][lane] : 0);
      });
      trial.in[k] = &in[k];
    }
    for (std::size_t k = 0; k < op.outputs; ++k) trial.out[k] = ones == inputs ? &first[k] : &out[k];
    op.computation.run(trial, lanes, op.computation.options);
    for (std::size_t k = 0; k < op.outputs && ones != inputs; ++k)
      for_each_lane(lanes, [&](std::size_t lane) { spoilt[k][lane] |= out[k][lane] ^ first[k][lane]; });
    if (ones == 0) return;
  }
}

std::uint64_t spread_arithmetic(const Op& op, const Rows& rows, const Bits& undefined, std::size_t lane) {
  const Computation& computation = op.computation;
  std::uint64_t any = 0;
  for (std::size_t k = 0; k < op.inputs; ++k) any |= undefined[k][lane];
  const auto is_zero = [&](std::size_t k) {
    return undefined[k][lane] == 0 &&
           ((*rows.in[k])[lane] & low_bits(bits_of(computation.input_types[k]))) == 0;
  };
  if (computation.writes_carry || computation.reads_carry) return every_bit;
  switch (computation.spread) {
    case Spread::upward: return any | -any;
    case Spread::halves: return ((any & 0xffff) != 0 ? 0xffff : 0) | (any >> 16 != 0 ? 0xffff0000 : 0);
    case Spread::product:
      return (is_zero(0) || is_zero(1)) && (op.inputs == 2 || undefined[2][lane] == 0) ? 0 : any | -any;
    default: return every_bit;
  }
}

// An exclusive scan is often the inclusive one less the lane's own item, which is right whatever the item.
bool cancels(const Warp& warp, const Op& op, int lane) {
  if (!op.subtracts_integers) return false;
  const OriginId sum = warp.taint(op.in[0], lane).origin;
  return (sum & was_computed) != 0 && (sum & was_steered) == 0 &&
         without_flags(sum) == without_flags(warp.taint(op.in[1], lane).origin);
}

[[gnu::noinline]] void compute_with_taints(Warp& warp, const Op& op, Lanes lanes, Lanes suspects) {
  const Computation& computation = op.computation;
  const Rows rows = rows_of(warp, op);
  Bits undefined;
  Bits spoilt;
  std::array<OriginId, warp_size> origins;
  unsigned doubtful_inputs = 0;
  for_each_lane(suspects, [&](std::size_t lane) {
    bool steered = false;
    origins[lane] = 0;
    for (std::size_t k = 0; k < op.inputs; ++k) {
      const Taint taint = warp.taint(op.in[k], static_cast<int>(lane));
      undefined[k][lane] = taint.bits & low_bits(bits_of(computation.input_types[k]));
      if (undefined[k][lane] == 0) continue;
      origins[lane] = warp.machine().origins.either(origins[lane], taint.origin);
      const bool steers = (computation.steering >> k & 1) != 0;
      steered |= steers;
      doubtful_inputs |= steers ? 0 : 1U << k;
    }
    std::uint64_t bits = 0;
    if (origins[lane] != 0 && (steered || computation.spread != Spread::bitwise)) {
      bits = steered ? every_bit : spread_arithmetic(op, rows, undefined, lane);
      if (cancels(warp, op, static_cast<int>(lane))) bits = 0;
      origins[lane] |= was_computed;
    }
    for (std::size_t k = 0; k < op.outputs; ++k) spoilt[k][lane] = bits;
  });
  if (computation.spread == Spread::bitwise && doubtful_inputs != 0)
    spread_bitwise(op, rows, undefined, doubtful_inputs, suspects, spoilt);
  computation.run(rows, lanes, computation.options);
  for (std::size_t k = 0; k < op.outputs; ++k) {
    warp.define(op.out[k], lanes);
    for_each_lane(suspects, [&](std::size_t lane) {
      warp.set_taint(op.out[k], static_cast<int>(lane), {spoilt[k][lane], origins[lane]});
    });
  }
}

void compute(Warp& warp, const Op& op, Lanes lanes) {
  if (warp.any_tainted()) {
    Lanes suspects = 0;
    for (std::size_t k = 0; k < op.inputs; ++k) suspects |= warp.tainted(op.in[k]) & lanes;
    if (suspects != 0) return compute_with_taints(warp, op, lanes, suspects);
    for (std::size_t k = 0; k < op.outputs; ++k) warp.define(op.out[k], lanes);
  }
  op.computation.run(rows_of(warp, op), lanes, op.computation.options);
}

// No row is that wide, so each half moves alone.
void decode_wide_move(Decoder& decoder) {
  Op halves;
  decoder.add_outputs(halves, decoder.operand(0));
  decoder.add_inputs(halves, decoder.operand(1), Type::b64);
  if (halves.outputs != 2 || halves.inputs != 2) decoder.refuse();
  for (std::size_t k = 0; k < 2; ++k) decoder.emit(computing("mov.b64", halves.out[k], {halves.in[k]}));
}

}  // namespace

Op computing(std::string_view mnemonic, Slot result, std::initializer_list<Slot> inputs) {
  Op op = {.execute = compute};
  op.add_output(result);
  for (const Slot slot : inputs) op.add_input(slot);
  const auto computation = find_computation(Mnemonic(mnemonic), 1, op.inputs);
  if (!computation) throw UnknownPtx("the checker does not know its type");
  op.computation = *computation;
  return op;
}

void decode_computation(Decoder& decoder, Op& op) {
  Mnemonic& mnemonic = decoder.mnemonic();
  if (mnemonic.opcode() == "mov" && mnemonic.type() == Type::b128) return decode_wide_move(decoder);
  int inputs = 0;
  for (std::size_t k = 1; k < decoder.operand_count(); ++k) inputs += decoder.width_of(decoder.operand(k));
  const auto computation = find_computation(mnemonic, decoder.width_of(decoder.operand(0)), inputs);
  if (!computation) decoder.refuse();
  op.execute = compute;
  op.computation = *computation;
  if (mnemonic.take("hi")) op.computation.spread = Spread::all;
  mnemonic.take_prefixed("");
  op.only_moves = mnemonic.opcode() == "mov" && inputs == 1;
  op.subtracts_integers = mnemonic.opcode() == "sub" && !is_float(mnemonic.type());
  op.compares = mnemonic.opcode().starts_with("set");
  op.is_float_arithmetic = is_float(mnemonic.type()) && !op.compares && mnemonic.opcode() != "testp" &&
                           computation->spread != Spread::bitwise;
  for (std::size_t k = 1; k < decoder.operand_count(); ++k)
    decoder.add_inputs(op, decoder.operand(k),
                       computation->input_types[std::min<std::size_t>(op.inputs, most_operands - 1)]);
  decoder.add_outputs(op, decoder.operand(0));
  if (computation->reads_carry) op.add_input(decoder.carry());
  if (computation->writes_carry) op.add_output(decoder.carry());
  if (op.inputs != computation->inputs || op.outputs != computation->outputs) decoder.refuse();
}

}  // namespace treefold::check
