#include "machine/uses.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "machine/layout.hpp"
#include "machine/module.hpp"

namespace treefold::check {
namespace {

using Slots = std::vector<Slot>;
using Slice = std::vector<bool>;  // whether each register is in it

std::span<const Slot> inputs_of(const Op& op) { return std::span(op.in).first(op.inputs); }
std::span<const Slot> outputs_of(const Op& op) { return std::span(op.out).first(op.outputs); }
void add(Slots& slots, std::span<const Slot> more) { slots.insert(slots.end(), more.begin(), more.end()); }

bool has_any(const Slice& slice, std::span<const Slot> slots) {
  return std::ranges::any_of(slots, [&](Slot slot) { return slot >= 0 && slice[index_of(slot)]; });
}

// Follows values from register to register, whatever the order of the instructions.
class Slicer {
 public:
  explicit Slicer(const Routine& routine) : writers_(index_of(routine.registers)), readers_(writers_.size()) {
    for (const Op& op : routine.code) {
      if (op.role != Role::value) continue;
      for (const Slot slot : outputs_of(op)) writers_[index_of(slot)].push_back(&op);
      for (const Slot slot : inputs_of(op))
        if (slot >= 0) readers_[index_of(slot)].push_back(&op);
    }
  }

  template <class Passes>
  [[nodiscard]] Slice sources_of(Slots slots, const Passes& passes) const {
    return follow(std::move(slots), writers_, [&](const Op& op, Slots& pending) {
      if (!passes(op)) return;
      add(pending, inputs_of(op));
      pending.push_back(op.guard);
    });
  }
  [[nodiscard]] Slice sources_of(Slots slots) const {
    return sources_of(std::move(slots), [](const Op& /*op*/) { return true; });
  }
  [[nodiscard]] Slice results_of(Slots slots) const {
    return follow(std::move(slots), readers_,
                  [](const Op& op, Slots& pending) { add(pending, outputs_of(op)); });
  }

 private:
  using Links = std::vector<std::vector<const Op*>>;

  template <class Step>
  static Slice follow(Slots pending, const Links& links, const Step& step) {
    Slice slice(links.size());
    while (!pending.empty()) {
      const Slot slot = pending.back();
      pending.pop_back();
      if (slot < 0 || slice[index_of(slot)]) continue;
      slice[index_of(slot)] = true;
      for (const Op* op : links[index_of(slot)]) step(*op, pending);
    }
    return slice;
  }

  Links writers_;
  Links readers_;
};

// Into a call, or into a variable that unoptimised code keeps in memory.
bool lets_escape(const Op& store, bool debug) {
  return store.form.space == Space::param || store.form.space == Space::local ||
         (debug && store.form.strength == Strength::weak);
}

// Where values end.
struct Ends {
  Slots guards;
  Slots waits;  // the guards that end loops, and the values that cannot be followed
  Slots stored;
};

Ends ends_of(const Routine& routine) {
  Ends ends;
  const std::vector<Loop> loops = innermost_loops(routine.code);
  for (std::size_t pc = 0; pc < routine.code.size(); ++pc) {
    const Op& op = routine.code[pc];
    if (op.ends_block()) ends.guards.push_back(op.guard);
    if (op.ends_block() && can_end(routine.code, pc, loops[pc])) ends.waits.push_back(op.guard);
    if (op.role == Role::store)
      add(lets_escape(op, routine.module->syntax().debug) ? ends.waits : ends.stored,
          inputs_of(op).subspan(1));
  }
  return ends;
}

}  // namespace

// A flag ends a loop, or is compared with something fixed. Volatile values that are only compared with each
// other are data, as in a maximum, and nobody adds or multiplies flags as floats.
void mark_reads(Routine& routine) {
  const Slicer slicer(routine);
  const Ends ends = ends_of(routine);
  const Slice awaited = slicer.sources_of(ends.waits, [](const Op& op) { return !op.is_float_arithmetic; });
  Slots others;
  for (const Op& op : routine.code)
    if (op.role == Role::load && op.form.strength == Strength::informal && !has_any(awaited, outputs_of(op)))
      add(others, outputs_of(op));
  const Slice volatile_values = slicer.results_of(others);
  const Slice tested = slicer.sources_of(ends.guards, [&](const Op& op) {
    const bool compares_data = op.compares && has_any(volatile_values, inputs_of(op).subspan(0, 1)) &&
                               has_any(volatile_values, inputs_of(op).subspan(1, 1));
    return !op.is_float_arithmetic && !compares_data;
  });
  const Slice stored = slicer.sources_of(ends.stored);
  for (Op& op : routine.code) {
    if (op.role == Role::value) continue;
    op.form.is_stored = has_any(stored, outputs_of(op));
    // A ticket mostly goes through shared memory on its way to a branch.
    const bool is_ticket = op.role == Role::effect && op.form.is_stored;
    op.form.watches = has_any(awaited, outputs_of(op)) || has_any(tested, outputs_of(op)) || is_ticket;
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

void find_loop_state(Routine& routine) {
  const std::vector<Loop> loops = innermost_loops(routine.code);
  Slots ends;
  for (std::size_t pc = 0; pc < routine.code.size(); ++pc) {
    const Op& op = routine.code[pc];
    if (op.role == Role::value || !loops[pc].holds(pc)) continue;
    add(ends, inputs_of(op));
    ends.push_back(op.guard);
  }
  const Slice state = Slicer(routine).sources_of(ends);
  for (Slot slot = 0; slot < routine.registers; ++slot)
    if (state[index_of(slot)]) routine.loop_state.push_back(slot);
}

// One pass is enough, since only loops branch backwards, and a lap unsets nothing.
void find_unset_registers(Routine& routine) {
  std::set<Slot> unset;
  Slice written(index_of(routine.registers));
  written[frame_slot] = true;
  std::map<std::size_t, Slice> arriving;  // by branches, at places further on
  const auto keep_common = [](Slice& slice, const Slice& other) {
    std::transform(slice.begin(), slice.end(), other.begin(), slice.begin(), std::logical_and{});
  };
  const auto read = [&](Slot slot) {
    if (slot >= 0 && !written[index_of(slot)]) unset.insert(slot);
  };
  for (std::size_t pc = 0; pc < routine.code.size(); ++pc) {
    if (const auto branches = arriving.extract(pc)) keep_common(written, branches.mapped());
    const Op& op = routine.code[pc];
    read(op.guard);
    std::ranges::for_each(inputs_of(op), read);
    if (op.guard == no_slot)
      for (const Slot slot : outputs_of(op)) written[index_of(slot)] = true;
    for (const int target : op.targets) {
      if (index_of(target) <= pc) continue;
      const auto [entry, is_new] = arriving.try_emplace(index_of(target), written);
      if (!is_new) keep_common(entry->second, written);
    }
    if (!op.falls_through()) written.assign(written.size(), true);
  }
  routine.unset_registers.assign(unset.begin(), unset.end());
}

}  // namespace treefold::check
