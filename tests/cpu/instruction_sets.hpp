#pragma once

#include <vector>

#include "treefold/treefold.hpp"

namespace treefold::test {

// Those that this processor has.
inline std::vector<InstructionSet> instruction_sets() {
  std::vector<InstructionSet> sets;
  for (const InstructionSet set : {InstructionSet::baseline, InstructionSet::avx2, InstructionSet::avx512}) {
    try {
      on_cpu({.instruction_set = set});
    } catch (const Error&) {
      break;
    }
    sets.push_back(set);
  }
  return sets;
}

}  // namespace treefold::test
