#include "machine/packing.hpp"

#include <span>
#include <utility>

#include "machine/layout.hpp"

namespace treefold::check {
namespace {

template <class Visit>
void for_each_register(Op& op, const Visit& visit) {
  if (op.guard >= 0) visit(op.guard, false);
  for (Slot& slot : std::span(op.in).first(op.inputs))
    if (slot >= 0) visit(slot, false);
  for (Slot& slot : std::span(op.out).first(op.outputs)) visit(slot, true);
}

}  // namespace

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
  std::erase_if(routine.loop_state, [&](Slot slot) { return lives[index_of(slot)].is_brief; });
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
  for (Slot& slot : routine.loop_state) slot = lives[index_of(slot)].slot;
}

}  // namespace treefold::check
