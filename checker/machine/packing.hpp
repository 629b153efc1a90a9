// Lets registers that live within one block share slots, which keeps a warp's state in the cache.
#pragma once

#include "machine/op.hpp"

namespace treefold::check {

void share_registers(Routine& routine);

}  // namespace treefold::check
