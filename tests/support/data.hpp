// Seeded input on which a wrong order, a lost element or a lost carry changes the result.
#pragma once

#include "support/array.hpp"
#include "support/case.hpp"

namespace treefold::test {

// Suits the call's operator, types, line length and flavour. The committed digests depend on these values.
Array make_input(const Case& call);

// An initial value of the sort that the call's input holds.
Scalar make_initial(const Case& call);

}  // namespace treefold::test
