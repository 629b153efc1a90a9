// Says where the program was when a signal killed it, and passes the faults on guarded memory to its watch.
#pragma once

namespace treefold::check {

// The program may put its own handlers in their place.
void watch_for_crashes();

}  // namespace treefold::check
