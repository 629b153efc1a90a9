// A computation on an array, in the fewest axes that describe it.
#pragma once

#include <bitset>
#include <cstdint>

#include "computation.hpp"
#include "streaming/box.hpp"

namespace treefold::cli {

// Lines run *along* some axes, of which there is at least one, and lie side by side *across* the others.
struct Problem {
  // The array is not empty, and the computation's axes suit it.
  Problem(const Computation& asked, DType type, const Dims& array_shape, Layout array_layout);

  Computation computation;  // with its axes renumbered
  DType in_type;
  DType result_type;
  Layout layout;  // the input's; the result is row-major
  Dims shape;
  std::bitset<max_rank> along;

  [[nodiscard]] int rank() const { return shape.size(); }
  [[nodiscard]] bool is_scan() const { return computation.algorithm == Algorithm::scan; }
  [[nodiscard]] bool takes_two_passes() const { return detail::takes_two_passes(computation.op); }
  [[nodiscard]] std::int64_t in_bytes() const;
  [[nodiscard]] std::int64_t result_bytes() const;

  // The part of the result that a box of the input gives. A reduced axis stays, with extent 1.
  [[nodiscard]] Box result_of(Box box) const;
  [[nodiscard]] Dims result_extents(const Dims& extents) const {
    return result_of(whole_box(extents)).extents;
  }
  [[nodiscard]] std::int64_t lines_in(const Dims& extents) const;
};

}  // namespace treefold::cli
