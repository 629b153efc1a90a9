// Branches, calls and the ways to end.
#include "machine/block.hpp"
#include "machine/instructions/families.hpp"
#include "machine/stop.hpp"

namespace treefold::check {
namespace {

[[noreturn]] void stop(const Warp& warp, std::string reason) {
  throw Stop{warp.machine().sites.trace_of(warp.site()), std::move(reason)};
}

void branch(Warp& warp, const Op& op, Lanes lanes) { warp.jump(lanes, op.targets.front()); }

template <class Body>
void for_each_choice(Warp& warp, Slot slot, int bits, Lanes lanes, const Body& body) {
  for_each_lane(warp.tainted(slot) & lanes, [&](int lane) {
    const Taint taint = warp.taint(slot, lane);
    if ((taint.bits & low_bits(bits)) != 0 && (taint.origin & was_steered) == 0)
      warp.use(taint.origin, Use::Kind::branch);
  });
  for_each_value(warp.in(slot), bits, lanes, body);
}

void branch_by_table(Warp& warp, const Op& op, Lanes lanes) {
  for_each_choice(warp, op.in[0], 32, lanes, [&](Lanes same, std::uint64_t index) {
    if (index >= op.targets.size()) stop(warp, "a branch's index is past the end of its table");
    warp.jump(same, op.targets[index]);
  });
}

void copy_pieces(Warp& warp, Lanes lanes, const Context& source, const std::vector<Piece>& from,
                 const Context& target, const std::vector<Piece>& to) {
  for (std::size_t k = 0; k < std::min(from.size(), to.size()); ++k)
    warp.stack().copy(source.frame + from[k].offset, target.frame + to[k].offset,
                      std::min(from[k].bytes, to[k].bytes), lanes);
}

const Call& call_made_by(const Context& context, int pc) {
  return context.routine->calls[static_cast<std::size_t>(context.op(pc).mode)];
}

void call_function(Warp& warp, Lanes lanes, std::uint64_t address) {
  Machine& machine = warp.machine();
  Context& caller = warp.context();
  const Routine& routine = machine.modules.routine(address - function_window);
  if (routine.function->is_kernel) stop(warp, "a kernel is called as a function");
  Context& callee = machine.sites.callee(caller, warp.pc(), routine);
  warp.enter(callee, lanes);
  copy_pieces(warp, lanes, caller, call_made_by(caller, warp.pc()).arguments, callee,
              routine.formals.arguments);
}

void call(Warp& warp, const Op& op, Lanes lanes) {
  if (op.in[0] < 0) return call_function(warp, lanes, warp.in(op.in[0])[0]);
  for_each_choice(warp, op.in[0], 64, lanes,
                  [&](Lanes same, std::uint64_t address) { call_function(warp, same, address); });
}

void exit_lanes(Warp& warp, const Op& /*op*/, Lanes lanes) { warp.exit(lanes); }

void return_lanes(Warp& warp, const Op& /*op*/, Lanes lanes) {
  const Context& callee = warp.context();
  if (callee.caller == nullptr) return warp.exit(lanes);
  copy_pieces(warp, lanes, callee, callee.routine->formals.results, *callee.caller,
              call_made_by(*callee.caller, callee.call).results);
  warp.leave(lanes);
}

void trap(Warp& warp, const Op& /*op*/, Lanes lanes) {
  warp.machine().announce(&Listener::trapped, warp, first_lane(lanes), warp.site(), std::string_view{});
  throw Trap{false};
}

void stop_at_unknown(Warp& warp, const Op& op, Lanes /*lanes*/) {
  stop(warp, warp.context().routine->unknown[static_cast<std::size_t>(op.mode)]);
}

std::vector<Piece> pieces_of(Decoder& decoder, const Operand& list) {
  std::vector<Piece> pieces;
  pieces.reserve(list.parts.size());
  for (const Operand& parameter : list.parts) pieces.push_back(decoder.piece_of(parameter));
  return pieces;
}

}  // namespace

Op jumping(int target, int location) {
  return {.execute = branch, .role = Role::branch, .location = location, .targets = {target}};
}

Op unknown_instruction(int reason) {
  return {.execute = stop_at_unknown, .role = Role::trap, .mode = reason};
}

void decode_branch(Decoder& decoder, Op& op) {
  decoder.mnemonic().take("uni");
  const bool by_table = decoder.mnemonic().take("idx");
  op.execute = by_table ? branch_by_table : branch;
  op.role = Role::branch;
  if (by_table) decoder.add_inputs(op, decoder.operand(0), Type::u32);
  decoder.add_targets(op, decoder.operand(by_table ? 1 : 0));
}

// call (results), function, (arguments), prototype: all but the function may be absent.
void decode_call(Decoder& decoder, Op& op) {
  decoder.mnemonic().take("uni");
  const std::size_t position = decoder.operand(0).form == Operand::Form::list ? 1 : 0;
  const Operand& function = decoder.operand(position);
  Call pieces;
  if (position == 1) pieces.results = pieces_of(decoder, decoder.operand(0));
  if (position + 1 < decoder.operand_count())
    pieces.arguments = pieces_of(decoder, decoder.operand(position + 1));
  op.execute = built_in(function.name, pieces);
  op.role = op.execute != nullptr ? Role::effect : Role::call;
  if (op.role == Role::call) {
    op.execute = call;
    decoder.add_inputs(op, function, Type::u64);
  }
  op.mode = static_cast<int>(decoder.routine().calls.size());
  decoder.routine().calls.push_back(std::move(pieces));
}

void decode_end(Decoder& decoder, Op& op) {
  decoder.mnemonic().take("uni");
  const std::string_view opcode = decoder.mnemonic().opcode();
  op.role = opcode == "trap" ? Role::trap : Role::leave;
  op.execute = trap;
  if (op.role == Role::leave) op.execute = opcode == "ret" ? return_lanes : exit_lanes;
}

}  // namespace treefold::check
