// Where a test puts an array's elements in memory.
#pragma once

#include <cstdint>

#include "support/random.hpp"
#include "treefold/core/dims.hpp"

namespace treefold::test {

struct Layout {
  Dims strides = {};  // in elements; none for dense and row-major
  // How far the lowest element lies past an aligned address. It counts elements, or halves of complex
  // ones, which need only be aligned as their parts are.
  std::int64_t shift = 0;

  [[nodiscard]] Dims strides_for(const Dims& shape) const {
    return strides.empty() ? row_major_strides(shape) : strides;
  }
};

// An input may repeat an element through a zero stride; an output may not.
enum class Repeats : std::uint8_t { never, sometimes };

// Axes permuted, padded and flipped, and the whole shifted, each by chance.
Layout random_layout(Random& random, const Dims& shape, Repeats repeats);

// Calls `visit(offset)` for each element, in row-major order of the indices.
template <class Visit>
void for_each_offset(const Dims& shape, const Dims& strides, Visit&& visit, int axis = 0,
                     std::int64_t offset = 0) {
  if (shape.empty()) {
    visit(offset);
  } else if (axis + 1 == shape.size()) {
    const std::int64_t extent = shape[axis];
    const std::int64_t stride = strides[axis];
    for (std::int64_t i = 0; i < extent; ++i) visit(offset + i * stride);
  } else {
    for (std::int64_t i = 0; i < shape[axis]; ++i)
      for_each_offset(shape, strides, visit, axis + 1, offset + i * strides[axis]);
  }
}

}  // namespace treefold::test
