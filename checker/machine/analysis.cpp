#include "machine/analysis.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "machine/layout.hpp"
#include "machine/module.hpp"

namespace treefold::check {
namespace {

std::size_t index_of(Slot slot) { return static_cast<std::size_t>(slot); }

// Into a call, or into a variable that unoptimised code keeps in memory.
bool lets_escape(const Op& op, bool debug) {
  if (op.role != Role::store) return false;
  return op.form.space == Space::param || op.form.space == Space::local ||
         (debug && op.form.strength == Strength::weak);
}

template <class Visit>
void for_each_register(Op& op, const Visit& visit) {
  if (op.guard >= 0) visit(op.guard, false);
  for (Slot& slot : std::span(op.in).first(op.inputs))
    if (slot >= 0) visit(slot, false);
  for (Slot& slot : std::span(op.out).first(op.outputs)) visit(slot, true);
}

}  // namespace

void mark_watching_loads(Routine& routine) {
  std::vector<std::vector<Op*>> writers(index_of(routine.registers));
  std::vector<bool> is_read(writers.size());
  std::vector<Slot> pending;
  for (Op& op : routine.code) {
    for (const Slot slot : std::span(op.out).first(op.outputs)) writers[index_of(slot)].push_back(&op);
    if (op.ends_block()) pending.push_back(op.guard);
    for (const Slot slot : std::span(op.in).first(op.inputs))
      if (slot >= 0) is_read[index_of(slot)] = true;
    if (lets_escape(op, routine.module->syntax().debug))
      pending.insert(pending.end(), op.in.begin() + 1, op.in.begin() + op.inputs);
  }
  for (Op& op : routine.code)
    op.form.watches = op.role == Role::effect && op.outputs > 0 && is_read[index_of(op.out[0])];
  while (!pending.empty()) {
    const Slot slot = pending.back();
    pending.pop_back();
    if (slot < 0) continue;
    for (Op* op : std::exchange(writers[index_of(slot)], {})) {
      op->form.watches = true;
      // Nobody adds or multiplies flags as floats.
      if (op->role == Role::value && !op->is_float_arithmetic)
        pending.insert(pending.end(), op->in.begin(), op->in.begin() + op->inputs);
    }
  }
}

void mark_copying_stores(Routine& routine) {
  constexpr std::size_t window = 16;
  struct Address {
    Slot base;
    std::uint64_t offset;
  };
  std::map<Slot, Address> sums;  // the registers that are another plus a constant
  const auto resolved = [&](Slot slot, std::uint64_t offset) {
    const auto sum = sums.find(slot);
    return sum == sums.end() ? Address{slot, offset} : Address{sum->second.base, sum->second.offset + offset};
  };
  std::vector<std::pair<Op*, Address>> stores;
  for (Op& op : routine.code) {
    if (op.computation.spread == Spread::upward && op.role == Role::value && op.inputs == 2 &&
        op.outputs == 1 && op.in[1] < 0) {
      const std::uint64_t step = apply(op.computation, 0, routine.constants[index_of(~op.in[1])][0]);
      sums.insert_or_assign(op.out[0], resolved(op.in[0], step));
    }
    if (op.role != Role::store) continue;
    const Address address = resolved(op.in[0], op.offset);
    op.form.part_of_copy = op.form.elements > 1;
    for (const auto& [earlier, its] : std::span(stores).last(std::min(window, stores.size()))) {
      const bool adjacent = address.offset != its.offset && address.offset - its.offset + 8 <= 16;
      if (its.base == address.base && earlier->location == op.location && adjacent)
        op.form.part_of_copy = earlier->form.part_of_copy = true;
    }
    stores.emplace_back(&op, address);
  }
}

void share_registers(Routine& routine) {
  struct Life {
    int block = -1;
    std::size_t last = 0;
    bool is_brief = false;
    Slot slot = no_slot;
  };
  std::vector<Life> lives(index_of(routine.registers));
  const std::vector<bool> starts = block_starts(routine.code);
  int block = 0;
  for (std::size_t pc = 0; pc < routine.code.size(); ++pc) {
    Op& op = routine.code[pc];
    block += starts[pc] ? 1 : 0;
    for_each_register(op, [&](Slot slot, bool written) {
      Life& life = lives[index_of(slot)];
      life.is_brief = life.block < 0 ? written && op.guard == no_slot : life.is_brief && life.block == block;
      life.block = block;
      life.last = pc;
    });
  }

  lives[frame_slot] = {.slot = frame_slot};
  routine.registers = 1;
  std::vector<Slot> spare;
  for (std::size_t pc = 0; pc < routine.code.size(); ++pc) {
    std::vector<Slot> ended;  // not for this op's own results, which may be written before it has read all
    for_each_register(routine.code[pc], [&](Slot& slot, bool /*written*/) {
      Life& life = lives[index_of(slot)];
      if (life.slot == no_slot && life.is_brief && !spare.empty()) {
        life.slot = spare.back();
        spare.pop_back();
      }
      if (life.slot == no_slot) life.slot = routine.registers++;
      slot = life.slot;
      if (life.last == pc && std::exchange(life.is_brief, false)) ended.push_back(slot);
    });
    spare.insert(spare.end(), ended.begin(), ended.end());
  }
}

}  // namespace treefold::check
