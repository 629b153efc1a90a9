// Where a call's lines lie, with the axes merged as far as they go. Plain data, the same for every back end.
#pragma once

#include <cstdint>
#include <string>

#include "treefold/core/config.hpp"
#include "treefold/core/dims.hpp"

namespace treefold::detail {

// A place, or a step, in each array of a call. Counted in elements.
struct Offsets {
  std::int64_t in;
  std::int64_t out;
  std::int64_t per_line;  // in what a scan has for each line: earlier totals, or a starting value
  std::int64_t in2;       // in the second input, if there is one

  TREEFOLD_INLINE friend Offsets operator+(Offsets a, Offsets b) {
    return {a.in + b.in, a.out + b.out, a.per_line + b.per_line, a.in2 + b.in2};
  }
  TREEFOLD_INLINE friend Offsets operator*(Offsets step, std::int64_t count) {
    return {step.in * count, step.out * count, step.per_line * count, step.in2 * count};
  }
  friend bool operator==(const Offsets&, const Offsets&) = default;
};

struct Axis {
  std::int64_t extent;
  Offsets step;

  friend bool operator==(const Axis&, const Axis&) = default;
};

using Axes = PerDimension<Axis>;

// Both lists run from the slowest axis to the fastest, and each has at least one, perhaps of extent 1.
struct Lines {
  Axes across;  // from line to line, sorted so that the input steps shrink; none of those is negative
  Axes along;   // within a line, in the line's order; output steps are 0 in a reduction
  Offsets origin{};
  std::int64_t count = 0;
  std::int64_t length = 0;
};

enum class LineOrder : std::uint8_t {
  fixed,
  free,  // any permutation of a line gives the same bits, so its axes may be sorted too
};

// `across` and `along` list the axes in the order of their indices.
Lines plan_lines(const Axes& across, const Axes& along, Offsets origin, LineOrder order);

// The offsets of the index-th element of `axes`, counting row-major.
inline Offsets locate(const Axes& axes, std::int64_t index) {
  Offsets place{};
  for (int axis = axes.size() - 1; axis > 0; --axis) {
    place = place + axes[axis].step * (index % axes[axis].extent);
    index /= axes[axis].extent;
  }
  return place + axes[0].step * index;
}

std::string to_string(const Lines& lines);

}  // namespace treefold::detail
