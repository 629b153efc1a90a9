// What becomes of the values that a function reads. All three need a slot for each register.
#pragma once

#include "machine/op.hpp"

namespace treefold::check {

// Sets MemoryForm::watches and is_stored. Where a value cannot be followed, it gets the benefit of the doubt.
void mark_reads(Routine& routine);

// Sets MemoryForm::part_of_copy.
void mark_copying_stores(Routine& routine);

// Sets Routine::loop_state.
void find_loop_state(Routine& routine);

}  // namespace treefold::check
