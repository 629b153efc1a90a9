// The 13 shapes, each of about 2^28 elements, and the axis to run along.
#pragma once

#include <utility>
#include <vector>

#include "treefold/core/dims.hpp"

namespace treefold::bench {

inline std::vector<std::pair<Dims, int>> shapes_and_axes() {
  return {{{1 << 28}, 0},       {{3, 89478485}, 1},  {{89478485, 3}, 0},  {{89478485, 3}, 1},
          {{3, 89478485}, 0},   {{261378, 1027}, 1}, {{1027, 261378}, 0}, {{16384, 16384}, 1},
          {{16384, 16384}, 0},  {{4194304, 64}, 1},  {{4194304, 64}, 0},  {{2048, 128256}, 1},
          {{64, 4096, 1024}, 1}};
}

}  // namespace treefold::bench
