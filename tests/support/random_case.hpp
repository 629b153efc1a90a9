// Seeded shapes, axes and layouts for property tests.
#pragma once

#include <optional>

#include "support/case.hpp"

namespace treefold::test {

// Extents are spread over orders of magnitude, and at most `size` elements in all.
Dims random_shape(Random& random, int rank, std::int64_t size);
std::optional<Dims> random_axes(Random& random, Form form, int rank);

// A call of this form and these types, of one to four axes, with all else that concerns its layout drawn.
Case random_geometry(Random& random, Form form, DType in, DType out, std::int64_t most_elements);

// Every option drawn at once.
Case random_case(Random& random, const Dims& shape);

// The same, shape and all, where the lines run along the leading axis and perhaps others.
Case random_case_along_rows(Random& random, std::int64_t most_elements);

}  // namespace treefold::test
