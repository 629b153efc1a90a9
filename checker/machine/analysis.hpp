// What can be told from a function's code before it runs. The marks need a slot for each register, so they
// come first.
#pragma once

#include "machine/op.hpp"

namespace treefold::check {

// Sets MemoryForm::watches. Where a value cannot be followed, it is taken to decide a branch.
void mark_watching_loads(Routine& routine);

// Sets MemoryForm::part_of_copy.
void mark_copying_stores(Routine& routine);

// Lets registers that live within one block share slots, which keeps a warp's state in the cache.
void share_registers(Routine& routine);

}  // namespace treefold::check
