// Rectangular parts of an array, and where they lie in a dense one.
#pragma once

#include <cstdint>

#include "array.hpp"

namespace treefold::cli {

using AxisList = detail::PerDimension<int>;

struct Box {
  Dims start;
  Dims extents;
};

Box whole_box(const Dims& shape);

constexpr std::int64_t divide_up(std::int64_t count, std::int64_t divisor) {
  return count / divisor + (count % divisor != 0 ? 1 : 0);
}

// The axes of a dense array, from the one that moves slowest to the fastest.
AxisList slowest_first(int rank, Layout layout);

// A box cut into tiles along some of its axes, which are listed from the outermost loop to the innermost.
struct Tiling {
  Box region;
  Dims tile;
  AxisList axes;

  [[nodiscard]] std::int64_t count() const;
  [[nodiscard]] Box operator[](std::int64_t index) const;
};

// The stretches of a dense array that a box covers, in the array's order. All are as long, and counted in
// elements.
class Runs {
 public:
  // The box is not empty.
  Runs(const Box& box, const Dims& shape, Layout layout);

  [[nodiscard]] std::int64_t length() const { return length_; }
  [[nodiscard]] bool done() const { return done_; }
  [[nodiscard]] std::int64_t start() const { return start_; }

  void advance() {
    for (int axis = 0; axis < extents_.size(); ++axis) {
      start_ += strides_[axis];
      if (++index_[axis] < extents_[axis]) return;
      start_ -= strides_[axis] * extents_[axis];
      index_[axis] = 0;
    }
    done_ = true;
  }

 private:
  std::int64_t length_ = 1;
  std::int64_t start_ = 0;
  bool done_ = false;
  Dims extents_;  // of the axes that step from run to run, fastest first
  Dims strides_;
  Dims index_;
};

}  // namespace treefold::cli
