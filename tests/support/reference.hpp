// The right answer, from the definitions alone: none of the library's operators or conversions is used.
#pragma once

#include <cstdint>
#include <vector>

#include "support/array.hpp"
#include "support/case.hpp"
#include "support/coefficient.hpp"

namespace treefold::test {

// The result of `call` on `input`, which has its type and shape. Layouts play no part.
Array reference(const Case& call, const Array& input);

// The same for the operator of hash_operator.hpp, on uint64.
Array hash_reference(const Case& call, const Array& input);

// Each element as a double, rounded if need be. Not for complex arrays.
std::vector<double> to_doubles(const Array& array);
// For arrays of integers. A uint64 from 2^63 up comes out negative.
std::vector<std::int64_t> to_integers(const Array& array);

// Both arrays have the call's shape.
Array dot_reference(const Case& call, const Array& x, const Array& y);
// `starts`, if there are any, has one value for each line.
Array recurrence_reference(const Case& call, const Array& a, const Array& b,
                           const std::optional<Array>& starts);

// alpha * x + beta * y, in the type of `y`.
Array axpby_reference(const Coefficient& alpha, const Array& x, const Coefficient& beta, const Array& y);

}  // namespace treefold::test
