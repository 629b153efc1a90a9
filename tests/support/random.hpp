// A seeded generator whose output is the same everywhere, which the standard distributions' is not.
#pragma once

#include <cstdint>
#include <iterator>
#include <utility>

#include "treefold/core/config.hpp"

namespace treefold::test {

// The output function of SplitMix64: a bijection in which every bit affects every other.
TREEFOLD_INLINE std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// Draw at most once in an expression: compilers differ in the order in which they evaluate operands.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(scramble(seed)) {}

  std::uint64_t bits() { return scramble(state_ += 0x9e3779b97f4a7c15); }
  // In [0, 1).
  double unit() { return static_cast<double>(static_cast<std::int64_t>(bits() >> 11)) * 0x1p-53; }
  // In [-1, 1).
  double signed_unit() { return 2 * unit() - 1; }
  // Both ends included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(unit() * static_cast<double>(high - low + 1));
  }
  bool chance(double probability) { return unit() < probability; }

  template <class Range>
  auto pick(const Range& choices) {
    return *std::next(std::begin(choices), between(0, std::ssize(choices) - 1));
  }

  template <class Range>
  void shuffle(Range& items) {
    for (std::int64_t i = std::ssize(items) - 1; i > 0; --i) std::swap(items[i], items[between(0, i)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace treefold::test
