// The evaluation order, written as it is defined. It shares no code with the library.
#pragma once

#include <bit>
#include <cstdint>

namespace treefold::test {

inline std::int64_t largest_power_of_two_below(std::int64_t n) {
  return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(n - 1)));
}

// `n` is at least 1.
template <class T, class Combine>
T tree_reduce(const T* x, std::int64_t n, const Combine& combine) {
  if (n == 1) return x[0];
  const std::int64_t h = largest_power_of_two_below(n);
  return combine(tree_reduce(x, h, combine), tree_reduce(x + h, n - h, combine));
}

// Replaces each x[i] with tree_reduce(x, i + 1), in O(n log n) steps.
template <class T, class Combine>
void tree_scan(T* x, std::int64_t n, const Combine& combine) {
  if (n <= 1) return;
  const std::int64_t h = largest_power_of_two_below(n);
  tree_scan(x, h, combine);
  tree_scan(x + h, n - h, combine);
  const T left = x[h - 1];
  for (std::int64_t i = h; i < n; ++i) x[i] = combine(left, x[i]);
}

}  // namespace treefold::test
