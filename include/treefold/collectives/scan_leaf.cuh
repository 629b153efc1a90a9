// The last step of a block's scan: a thread scans its own run, and adds on what came before.
#pragma once

#include <cstdint>

#include "treefold/core/operators.hpp"
#include "treefold/core/order.hpp"
#include "treefold/cuda/instructions.cuh"

namespace treefold::detail::gpu {

enum class BlockScan : std::uint8_t { inclusive, from_identity, from_initial };

// `earlier(add)` calls `add` on each block before the values, nearest first. `start` is the identity or the
// initial value.
template <BlockScan kind, int run, class Operator, class Accumulator, class Earlier>
TREEFOLD_DEVICE void scan_leaf(const Operator& op, Accumulator* values, int valid, const Accumulator& start,
                               const Earlier& earlier) {
  constexpr int shift = kind == BlockScan::inclusive ? 0 : 1;
  if constexpr (Operator::associative) {
#pragma unroll
    for (int k = 1; k < run; ++k) {
      if (k < valid) values[k] = op(values[k - 1], values[k]);
    }
  } else {
    scan_run<run>(op, values, valid);
  }
#pragma unroll
  for (int k = run - 1; k >= shift; --k) values[k] = values[k - shift];

  bool first_is_unset = shift == 1;
  const auto add = [&](const Accumulator& block) {
    if constexpr (shift == 1) values[0] = first_is_unset ? block : op(block, values[0]);
    first_is_unset = false;
    prepend<run - shift>(op, block, values + shift, valid - shift);
  };
  if constexpr (Operator::associative && HasNeutral<Operator>) {
    // The built-in ones are exact, so an identity does no harm in place of the neutral element.
    Accumulator carry = op.neutral();
    earlier([&](const Accumulator& block) { carry = op(block, carry); });
    add(shift == 1 ? op(start, carry) : carry);
  } else {
    earlier(add);
    if (kind == BlockScan::from_initial) add(start);
    if (first_is_unset) values[0] = start;
  }
}

}  // namespace treefold::detail::gpu
