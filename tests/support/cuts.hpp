// Cuts a case's arrays along their leading axis.
#pragma once

#include <cstdint>
#include <vector>

#include "support/case.hpp"
#include "treefold/accumulator.hpp"

namespace treefold::test {

struct Rows {
  std::int64_t first;
  std::int64_t count;
};

// So many parts of uneven sizes, of which some are empty.
std::vector<Rows> random_cuts(Random& random, std::int64_t rows, int parts);

// The rows' part of the case's input, or of its scan's output, which may be flat.
AnyView rows_of(const Case& call, AnyView array, Rows rows);

// For the case's one pass, or its first.
Accumulator accumulator_for(const Case& call, std::int64_t offset);

}  // namespace treefold::test
