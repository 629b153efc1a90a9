// Kernels for a batch of short segments whose values lie end to end. Each takes scratch space for as many
// accumulators as there are values.
#pragma once

#include "treefold/cpu/convert.hpp"
#include "treefold/cpu/reduce_run.hpp"
#include "treefold/cpu/scan_run.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

// Lengths up to this have straight code of their own, so a segment costs one unpredictable jump.
inline constexpr int unrolled_length = 8;

// Returns `function(KnownStep<length>{})`, for a length from 1 to `unrolled_length`.
template <class Function>
TREEFOLD_HOST_INLINE auto with_known_length(std::int64_t length, const Function& function) {
  switch (length) {
    case 1: return function(KnownStep<1>{});
    case 2: return function(KnownStep<2>{});
    case 3: return function(KnownStep<3>{});
    case 4: return function(KnownStep<4>{});
    case 5: return function(KnownStep<5>{});
    case 6: return function(KnownStep<6>{});
    case 7: return function(KnownStep<7>{});
    default: return function(KnownStep<unrolled_length>{});
  }
}

template <std::int64_t length, class Operator, class Element>
TREEFOLD_HOST_INLINE auto reduce_unrolled(const Operator& op, const Element& element, std::int64_t first) {
  if constexpr (length == 1) {
    return element(first);
  } else {
    constexpr auto half = static_cast<std::int64_t>(std::bit_floor(std::uint64_t{length - 1}));
    const auto earlier = reduce_unrolled<half>(op, element, first);
    return op(earlier, reduce_unrolled<length - half>(op, element, first + half));
  }
}

// The total of the accumulators `element(begin)` to `element(end - 1)`, of which there is at least one,
// without vectors. `element.prefetch(i)` asks for what will be needed soon after i.
template <class Operator, class Element>
TREEFOLD_HOST_INLINE auto reduce_singly(const Operator& op, const Element& element, std::int64_t begin,
                                        std::int64_t end) {
  using Accumulator = typename Operator::Accumulator;
  Accumulator blocks[deepest_totals];
  BlockStack<Operator, Accumulator> stack(op, blocks);
  for (std::int64_t block = 0; end - begin > unrolled_length; begin += unrolled_length, ++block) {
    element.prefetch(begin);
    stack.push(reduce_unrolled<unrolled_length>(op, element, begin), block);
  }
  element.prefetch(begin);
  return stack.fold(with_known_length(end - begin, [&](auto length) __attribute__((always_inline)) {
    return reduce_unrolled<decltype(length)::value>(op, element, begin);
  }));
}

template <class T>
struct Stream {
  const T* values;

  TREEFOLD_HOST_INLINE T operator()(std::int64_t index) const { return values[index]; }
  TREEFOLD_HOST_INLINE void prefetch(std::int64_t index) const {
    prefetch_after<unrolled_length>(values + index);
  }
};

// Of at least one value. Vectors do not pay for a short segment.
template <class Operator, class Accumulator>
TREEFOLD_HOST_INLINE Accumulator reduce_segment(const Operator& op, const typename Operator::Value* values,
                                                std::int64_t length, Accumulator* scratch) {
  if constexpr (fills_vectors<Operator>) {
    if (length < shortest_segment_in_vectors)
      return reduce_singly(op, Stream<Accumulator>{values}, 0, length);
  } else if constexpr (Operator::associative) {
    if (length <= unrolled_length) {
      Accumulator total = op.enter(values[0], 0);
      for (int i = 1; i < length; ++i) total = op(total, op.enter(values[i], i));
      return total;
    }
  }
  return reduce_values(op, values, 0, length, scratch);
}

template <class Operator, class Accumulator>
TREEFOLD_HOST_INLINE void scan_segment(const Operator& op, const typename Operator::Value* values,
                                       typename Operator::Output* results, std::int64_t length,
                                       const Earlier<Accumulator>& earlier, Accumulator* scratch) {
  if constexpr (fills_vectors<Operator>) {
    if (length <= unrolled_length && earlier.depth == 0) {
      return with_known_length(length, [&](auto known) __attribute__((always_inline)) {
        constexpr int count = decltype(known)::value;
        Accumulator run[unrolled_length] = {};
        TREEFOLD_UNROLL
        for (int i = 0; i < count; ++i) run[i] = values[i];
        scan_run<unrolled_length>(op, run, count);
        // An exclusive scan has the start in front, in place of the total at the end.
        const int shift = earlier.kind == ScanKind::exclusive ? 1 : 0;
        results[shift == 1 ? 0 : count - 1] = op.finish(shift == 1 ? earlier.start : run[count - 1]);
        TREEFOLD_UNROLL
        for (int i = 0; i < count - 1; ++i) results[i + shift] = op.finish(run[i]);
      });
    }
  }
  scan_values(op, values, results, length, earlier, scratch, Stores::cached);
}

template <class Operator, class Accumulator>
[[gnu::noinline]] void reduce_batch(const Operator op, const Outside<Accumulator> outside, const Batch batch,
                                    const typename Operator::Value* values, Accumulator* totals,
                                    Accumulator* scratch) {
  for (std::int64_t k = 0; k < batch.count; ++k) {
    const std::int64_t length = batch.length(k);
    totals[k] = length == 0 ? outside.start : reduce_segment(op, values, length, scratch);
    if (outside.has_initial && length > 0) totals[k] = op(outside.start, totals[k]);
    values += length;
  }
}

// If `reversed`, the last segment's values come first. `results` may be `values`.
template <class Operator, class Accumulator>
[[gnu::noinline]] void scan_batch(const Operator op, const Earlier<Accumulator> earlier, const Batch batch,
                                  bool reversed, const typename Operator::Value* values,
                                  typename Operator::Output* results, Accumulator* scratch) {
  for (std::int64_t k = 0; k < batch.count; ++k) {
    const std::int64_t length = batch.length(reversed ? batch.count - 1 - k : k);
    prefetch_after<1>(values);
    prefetch_after<1>(results);
    if (length > 0) scan_segment(op, values, results, length, earlier, scratch);
    values += length;
    results += length;
  }
}

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
