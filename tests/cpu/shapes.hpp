// Lines of dense, row-major arrays, for tests that go below the public calls.
#pragma once

#include "treefold/cpu/plan.hpp"

namespace treefold::test {

// The lines along `axis`. A reduction's results are dense too.
inline detail::Lines dense_lines(const Dims& shape, int axis, detail::cpu::Algorithm algorithm) {
  const bool scans = algorithm == detail::cpu::Algorithm::scan;
  Dims out_shape = shape;
  if (!scans) out_shape[axis] = 1;
  const Dims in = row_major_strides(shape);
  Dims out = row_major_strides(out_shape);
  if (!scans) out[axis] = 0;
  detail::Axes across;
  detail::Axes along;
  for (int i = 0; i < shape.size(); ++i)
    (i == axis ? along : across).push_back({shape[i], {in[i], out[i], 0, 0}});
  return detail::plan_lines(across, along, {}, detail::LineOrder::fixed);
}

}  // namespace treefold::test
