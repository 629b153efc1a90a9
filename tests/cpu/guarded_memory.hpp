#pragma once

namespace treefold::test {

// Which side of the next allocations touches a guard.
inline bool guards_the_end = false;

}  // namespace treefold::test
