// What becomes of the values that a function reads. The first three need a slot for each register.
#pragma once

#include "machine/op.hpp"

namespace treefold::check {

// Sets MemoryForm::watches and is_stored. Where a value cannot be followed, it gets the benefit of the doubt.
void mark_reads(Routine& routine);

// Sets MemoryForm::part_of_copy.
void mark_copying_stores(Routine& routine);

// Sets Routine::loop_state.
void find_loop_state(Routine& routine);

// Sets Routine::unset_registers to those that some path reads before it writes them.
void find_unset_registers(Routine& routine);

}  // namespace treefold::check
