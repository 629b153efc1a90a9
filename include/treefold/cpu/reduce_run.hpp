// Reduces a contiguous run of one line. Each overload takes at least one value, the first of them at
// `position` in the line, and scratch space for as many accumulators.
#pragma once

#include "treefold/cpu/packs.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

// Adds the blocks among the `count` accumulators before `total` onto it, smallest first. count < limit.
template <int limit, int size = 1, class Operator, class Accumulator>
TREEFOLD_HOST_INLINE Accumulator prepend_blocks(const Operator& op, const Accumulator* run,
                                                std::int64_t count, Accumulator total) {
  if constexpr (size == limit) {
    return total;
  } else {
    if ((count & size) != 0) total = op(reduce_run<size>(op, run + (count & -(2 * size))), total);
    return prepend_blocks<limit, 2 * size>(op, run, count, total);
  }
}

// Climbs the tree several levels to a pass. `partials` may be `from`.
template <class Operator, class Accumulator>
TREEFOLD_HOST_INLINE Accumulator reduce_tree(const Operator& op, const Accumulator* from, std::int64_t count,
                                             Accumulator* partials, ReadOrder order = fastest_read_order) {
  constexpr int lanes = Packs<Operator>::lanes;
  constexpr int fan = lanes == 4 ? 16 : 8;  // a power of `lanes`
  while (true) {
    Accumulator* to = partials;
    if constexpr (fills_vectors<Operator>) {
      const Vectors<Operator> vectors{op};
      // Out of order only where that cannot overwrite what is still to be read.
      const bool side_by_side = order == ReadOrder::pages_side_by_side && from != partials;
      constexpr std::int64_t stream = page_bytes / sizeof(Accumulator);
      for (; side_by_side && count >= reduced_streams * stream; count -= reduced_streams * stream) {
        for (std::int64_t at = 0; at < stream; at += fan * lanes) {
          TREEFOLD_UNROLL
          for (int k = 0; k < reduced_streams; ++k) {
            vectors.store(vectors.template run_totals<fan>(from + k * stream + at),
                          to + (k * stream + at) / fan);
          }
        }
        from += reduced_streams * stream;
        to += reduced_streams * stream / fan;
      }
      for (; count >= fan * lanes; count -= fan * lanes, from += fan * lanes, to += lanes) {
        if (order == ReadOrder::one_prefetched_stream) prefetch_after<fan * lanes>(from);
        vectors.store(vectors.template run_totals<fan>(from), to);
      }
    }
    for (; count > fan; count -= fan, from += fan) *to++ = reduce_run<fan>(op, from);
    if (count > 0) {
      const Accumulator last = prepend_blocks<fan>(op, from, count - 1, from[count - 1]);
      if (to == partials) return last;
      *to++ = last;
    }
    from = partials;
    count = to - partials;
  }
}

template <class Operator, class Accumulator>
TREEFOLD_HOST_INLINE void enter_values(const Operator op, const typename Operator::Value* values,
                                       std::int64_t position, std::int64_t count,
                                       Accumulator* __restrict entered) {
  for (std::int64_t i = 0; i < count; ++i) entered[i] = op.enter(values[i], position + i);
}

// The total of `element(0)` to `element(count - 1)`, for an associative operator.
template <class Operator, class Element>
TREEFOLD_HOST_INLINE auto reduce_in_a_loop(const Operator op, std::int64_t count, const Element element) {
  auto total = op.neutral();
  TREEFOLD_UNROLL_FOUR
  for (std::int64_t i = 0; i < count; ++i) total = op(total, element(i));
  return total;
}

// Making a key of a float vectorises, but only in a loop of its own.
template <class Operator>
inline constexpr bool enters_apart = is_one_of<Operator, Extremum<float>, Extremum<double>>;

template <class Operator, class Accumulator>
TREEFOLD_HOST_INLINE Accumulator reduce_values(const Operator op, const typename Operator::Value* values,
                                               std::int64_t position, std::int64_t count,
                                               Accumulator* scratch) {
  if constexpr (Operator::associative && !enters_apart<Operator>) {
    return reduce_in_a_loop(op, count, [=](std::int64_t i) { return op.enter(values[i], position + i); });
  } else if constexpr (fills_vectors<Operator>) {
    return reduce_tree(op, values, count, scratch);
  } else {
    enter_values(op, values, position, count, scratch);
    if constexpr (Operator::associative) {
      return reduce_in_a_loop(op, count, [=](std::int64_t i) { return scratch[i]; });
    } else {
      return reduce_tree(op, scratch, count, scratch);
    }
  }
}

// Where combining is most of the work, each level is a loop of its own, which the compiler vectorises.
template <class T, class Accumulator>
TREEFOLD_HOST_INLINE Accumulator reduce_values(const LogSumExp<T> op, const T* values, std::int64_t position,
                                               std::int64_t count, Accumulator* scratch) {
  enter_values(op, values, position, count, scratch);
  for (; count > 1; count -= count / 2) {
    TREEFOLD_INDEPENDENT
    for (std::int64_t i = 0; i < count / 2; ++i) scratch[i] = op(scratch[2 * i], scratch[2 * i + 1]);
    if (count % 2 != 0) scratch[count / 2] = scratch[count - 1];
  }
  return scratch[0];
}

// A run of ordinary magnitudes adds only to the medium sum, so it is a plain sum of squares.
template <std::floating_point T, class Accumulator>
TREEFOLD_HOST_INLINE Accumulator reduce_values(const Norm<T> op, const T* values, std::int64_t position,
                                               std::int64_t count, Accumulator* scratch) {
  T* squares = &scratch->small;
  BitsOf<T> scaled = 0;
  TREEFOLD_INDEPENDENT
  for (std::int64_t i = 0; i < count; ++i) {
    squares[i] = multiply(values[i], values[i]);
    scaled |= op.needs_scaling(values[i]) ? 1 : 0;
  }
  if (scaled == 0) return {0, reduce_tree(Sum<T>{}, squares, count, squares), 0};
  enter_values(op, values, position, count, scratch);
  return reduce_tree(op, scratch, count, scratch);
}

// Keys alone vectorise and positions do not, so only the winning stretch is searched for one.
template <class T, class Accumulator>
TREEFOLD_HOST_INLINE Accumulator reduce_values(const ArgExtremum<T> op, const T* values,
                                               std::int64_t position, std::int64_t count,
                                               Accumulator* /*scratch*/) {
  BitsOf<T> keys[searched_stretch];
  BitsOf<T> best = 0;
  std::int64_t winner = 0;
  for (std::int64_t first = 0; first < count; first += searched_stretch) {
    const std::int64_t length = std::min<std::int64_t>(count - first, searched_stretch);
    const BitsOf<T> key = reduce_values(op.extremum, values + first, 0, length, keys);
    winner = key > best ? first : winner;
    best = op.extremum(best, key);
  }
  while (op.extremum.enter(values[winner], winner) != best) ++winner;
  return {best, position + winner};
}

// Stays in bytes, which fill a vector four times as well as accumulators do.
TREEFOLD_HOST_INLINE Truth::Accumulator reduce_values(const Truth op, const bool* values,
                                                      std::int64_t /*position*/, std::int64_t count,
                                                      Truth::Accumulator* /*scratch*/) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(values);
  const auto flip = static_cast<std::uint8_t>(op.flip);
  std::uint8_t total = 0;
  TREEFOLD_UNROLL_FOUR
  for (std::int64_t i = 0; i < count; ++i) total |= bytes[i] ^ flip;
  return total;
}

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
