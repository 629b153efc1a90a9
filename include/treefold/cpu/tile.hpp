// The part of an array that one step of a kernel handles, and the regular patches that make it up.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "treefold/cpu/plan.hpp"
#include "treefold/plan/lines.hpp"

namespace treefold::detail::cpu {

// Some positions of some neighbouring lines.
struct Tile {
  Offsets place;  // of position 0 of the first line
  std::int64_t position;
  std::int64_t length;
  std::int64_t width;
};

// A tile as a kernel sees it: each row is contiguous, and holds one position or, for `runs`, one line.
template <class T>
struct Rows {
  T* first;
  std::int64_t pitch;

  T* operator[](std::int64_t row) const { return first + row * pitch; }
  [[nodiscard]] Rows<const T> as_const() const { return {first, pitch}; }
};

// Elements that two nested loops can reach.
struct Patch {
  Offsets place;
  Axis outer;
  Axis inner;

  [[nodiscard]] std::int64_t size() const { return outer.extent * inner.extent; }
  [[nodiscard]] Patch flipped() const { return {place, inner, outer}; }

  // Whether one loop would do in these arrays.
  template <std::int64_t Offsets::*... sides>
  [[nodiscard]] bool is_one_stretch() const {
    return ((outer.step.*sides == inner.step.*sides * inner.extent) && ...);
  }
  template <std::int64_t Offsets::*... sides>
  [[nodiscard]] Patch merged() const {
    return is_one_stretch<sides...>() ? Patch{place, {1, {}}, {size(), inner.step}} : *this;
  }

  // Whether the rows lie nearer to each other than their own elements do, so that they share cache lines.
  template <std::int64_t Offsets::* side>
  [[nodiscard]] bool lies_crosswise() const {
    const std::int64_t down = std::abs(outer.step.*side);
    return outer.extent > 1 && inner.extent > 1 && down > 0 && down < std::abs(inner.step.*side);
  }
};

// Rows that may start anywhere, each of `width` elements that are `step` apart.
struct Picks {
  const std::int64_t* starts;
  std::int64_t count;
  std::int64_t width;
  std::int64_t step;
};

// Any source, behind a pointer. The library compiles each built-in operator's kernels once, for this.
struct ErasedSource {
  const void* array;  // if the operator's values lie in one, as they are
  const void* source;
  void (*gather)(const void* source, const Patch& patch, void* values);
};

// The largest patch that starts a tile. `across` is the step from line to line. A tile of several runs
// must have one axis along them.
inline Patch leading_patch(const Tile& tile, const Axes& along, Offsets across, Strategy strategy) {
  const Axis& last = along.back();
  const Offsets place = tile.place + locate(along, tile.position);
  // One axis holds any tile whole, even the results of empty lines.
  const bool one_axis = along.size() == 1;
  const std::int64_t skipped = one_axis ? 0 : tile.position % last.extent;
  const Axis stretch = {one_axis ? tile.length : std::min(tile.length, last.extent - skipped), last.step};
  if (tile.width > 1) {
    const Axis lines = {tile.width, across};
    return strategy == Strategy::runs ? Patch{place, lines, stretch} : Patch{place, stretch, lines};
  }
  if (skipped > 0 || stretch.extent == tile.length) return {place, {1, {}}, stretch};
  const Axis& next = along[along.size() - 2];
  const std::int64_t left = next.extent - tile.position / last.extent % next.extent;
  return {place, {std::min(tile.length / last.extent, left), next.step}, last};
}

}  // namespace treefold::detail::cpu
