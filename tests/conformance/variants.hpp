// The ways of calling that a back end may serve with different code, for any one shape.
#pragma once

#include <array>
#include <vector>

#include "support/case.hpp"

namespace treefold::test {

// One for each element size. Summed into themselves, they take the paths that convert nothing.
inline constexpr std::array one_type_per_size = {uint8, float16, float32, float64, complex128};

// `base` as a reduction and as scans: aligned and not, forwards and reversed. Each has data of its own.
inline std::vector<Case> variants(const Case& base) {
  struct Variant {
    Form form;
    bool reverse;
    int in_shift;
    int out_shift;
  };
  constexpr std::array<Variant, 6> choices = {{{reduction, false, 0, 0},
                                               {reduction, false, 1, 1},
                                               {inclusive, false, 0, 0},
                                               {exclusive, false, 1, 2},
                                               {inclusive, true, 3, 3},
                                               {exclusive, true, 0, 0}}};
  std::vector<Case> calls;
  for (const Variant& variant : choices) {
    Case call = base;
    call.form = variant.form;
    call.reverse = variant.reverse;
    call.in_layout.shift = variant.in_shift;
    call.out_layout.shift = variant.out_shift;
    call.seed = element_count(base.shape) * choices.size() + calls.size();
    if (call.is_offered()) calls.push_back(call);
  }
  return calls;
}

}  // namespace treefold::test
