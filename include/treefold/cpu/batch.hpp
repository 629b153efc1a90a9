// Kernels for a batch of short segments whose values lie end to end. Each takes scratch space for as many
// accumulators as there are values.
#pragma once

#include "treefold/cpu/reduce_run.hpp"
#include "treefold/cpu/scan_run.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

template <class Operator, class Accumulator>
[[gnu::noinline]] void reduce_batch(const Operator op, const Outside<Accumulator>& outside, const Batch batch,
                                    const typename Operator::Value* values, Accumulator* totals,
                                    Accumulator* scratch) {
  for (std::int64_t k = 0; k < batch.count; ++k) {
    const std::int64_t length = batch.length(k);
    totals[k] = length == 0 ? outside.start : reduce_values(op, values, 0, length, scratch);
    if (outside.has_initial && length > 0) totals[k] = op(outside.start, totals[k]);
    values += length;
  }
}

// If `reversed`, the last segment's values come first. `results` may be `values`.
template <class Operator, class Accumulator>
[[gnu::noinline]] void scan_batch(const Operator op, const Earlier<Accumulator>& earlier, const Batch batch,
                                  bool reversed, const typename Operator::Value* values,
                                  typename Operator::Output* results, Accumulator* scratch) {
  for (std::int64_t k = 0; k < batch.count; ++k) {
    const std::int64_t length = batch.length(reversed ? batch.count - 1 - k : k);
    if (length > 0) scan_values(op, values, results, length, earlier, scratch);
    values += length;
    results += length;
  }
}

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
