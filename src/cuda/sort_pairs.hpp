// A stable sort of pairs of words.
#pragma once

#include <cstdint>

#include "backend.hpp"

namespace treefold::detail::gpu {

template <class Word>
struct PairSort {
  std::int64_t count;  // may be 0
  const Word* keys;
  const Word* values;
  Word* sorted_keys;
  Word* sorted_values;
  // Only these bits of a key count.
  int first_bit;
  int end_bit;
};

// For unsigned words of 32 and 64 bits.
template <class Word>
void sort_pairs(const Backend& backend, const PairSort<Word>& sort);

}  // namespace treefold::detail::gpu
