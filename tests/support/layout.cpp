#include "support/layout.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace treefold::test {

Layout random_layout(Random& random, const Dims& shape, Repeats repeats) {
  Layout layout;
  if (random.chance(0.5)) layout.shift = random.between(1, 17);
  if (random.chance(0.3)) return layout;

  Dims fastest_first = shape;
  std::iota(fastest_first.begin(), fastest_first.end(), 0);
  std::ranges::reverse(fastest_first);
  if (random.chance(0.5)) {
    for (int i = shape.size() - 1; i > 0; --i)
      std::swap(fastest_first[i], fastest_first[static_cast<int>(random.between(0, i))]);
  }

  // Gaps multiply, so an array with many axes gets no more of them than one with few.
  const double rate = 0.6 / std::max(shape.size(), 2);
  layout.strides = shape;
  std::int64_t step = random.chance(0.2) ? random.between(2, 3) : 1;
  for (const std::int64_t index : fastest_first) {
    const auto axis = static_cast<int>(index);
    layout.strides[axis] = random.chance(rate) ? -step : step;
    if (repeats == Repeats::sometimes && random.chance(rate / 3)) layout.strides[axis] = 0;
    step *= std::max<std::int64_t>(shape[axis], 1);
    if (random.chance(rate)) step += random.between(1, 5);
  }
  return layout;
}

}  // namespace treefold::test
