// Gathering single values from all over a large array fetches a whole burst of main memory for each. So a
// grouping may first copy them, with each tile sorted in the grouping's order. The gather then moves through
// all the tiles together, and uses the whole of a burst while that is in the cache.
#pragma once

#include <cstdint>

#include "treefold/core/index_array.hpp"

namespace treefold::detail {

struct Presort {
  std::int64_t places = 0;                      // in the copy, or 0 if there is to be none
  std::int64_t least_bytes = 0;                 // of the values that gain by one
  const std::uint16_t* within_tiles = nullptr;  // the order within each tile
  IndexArray order = {};                        // the grouping's, as places in the copy
};

inline constexpr int most_presorted_bytes = 8;

struct PresortArrays {
  const void* values;  // aligned to their size
  std::int64_t elements;
  std::int64_t step;
  int element_bytes;
  void* copy;
};

}  // namespace treefold::detail
