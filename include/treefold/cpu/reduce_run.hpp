// Reduces a contiguous run of one line. Each overload takes at least one value, the first of them at
// `position` in the line, and scratch space for as many accumulators.
#pragma once

#include "treefold/cpu/packs.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

// Adds the blocks among the `count` accumulators before `total` onto it, smallest first. count < limit.
template <int limit, int size = 1, class Operator, class Accumulator>
TREEFOLD_INLINE Accumulator prepend_blocks(const Operator& op, const Accumulator* run, std::int64_t count,
                                           Accumulator total) {
  if constexpr (size == limit) {
    return total;
  } else {
    if ((count & size) != 0) total = op(reduce_run<size>(op, run + (count & -(2 * size))), total);
    return prepend_blocks<limit, 2 * size>(op, run, count, total);
  }
}

// Climbs the tree several levels to a pass. `partials` may be `from`.
template <class Operator, class Accumulator>
TREEFOLD_INLINE Accumulator reduce_tree(const Operator& op, const Accumulator* from, std::int64_t count,
                                        Accumulator* partials) {
  constexpr int lanes = Packs<Operator>::lanes;
  constexpr int fan = lanes == 4 ? 16 : 8;  // a power of `lanes`
  while (true) {
    Accumulator* to = partials;
    if constexpr (fills_vectors<Operator>) {
      const Vectors<Operator> vectors{op};
      for (; count >= fan * lanes; count -= fan * lanes, from += fan * lanes, to += lanes)
        vectors.store(vectors.template run_totals<fan>(from), to);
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
TREEFOLD_INLINE Accumulator reduce_values(const Operator op, const typename Operator::Value* values,
                                          std::int64_t position, std::int64_t count,
                                          Scratch<Accumulator>& scratch) {
  if constexpr (Operator::associative) {
    Accumulator total = op.neutral();
    _Pragma("GCC unroll 4") for (std::int64_t i = 0; i < count; ++i) total =
        op(total, op.enter(values[i], position + i));
    return total;
  } else if constexpr (fills_vectors<Operator>) {
    return reduce_tree(op, values, count, scratch.data());
  } else {
    Accumulator* entered = scratch.data();
    for (std::int64_t i = 0; i < count; ++i) entered[i] = op.enter(values[i], position + i);
    return reduce_tree(op, entered, count, entered);
  }
}

// Keys alone vectorise and positions do not, so only the winning stretch is searched for one.
template <class T, class Accumulator>
TREEFOLD_INLINE Accumulator reduce_values(const ArgExtremum<T> op, const T* values, std::int64_t position,
                                          std::int64_t count, Scratch<Accumulator>& /*scratch*/) {
  BitsOf<T> best = 0;
  std::int64_t winner = 0;
  for (std::int64_t first = 0; first < count; first += searched_stretch) {
    const std::int64_t end = std::min(count, first + searched_stretch);
    BitsOf<T> key = 0;
    for (std::int64_t i = first; i < end; ++i) key = op.extremum(key, op.extremum.enter(values[i], i));
    winner = key > best ? first : winner;
    best = op.extremum(best, key);
  }
  while (op.extremum.enter(values[winner], winner) != best) ++winner;
  return {best, position + winner};
}

// Stays in bytes, which fill a vector four times as well as accumulators do.
TREEFOLD_INLINE Truth::Accumulator reduce_values(const Truth op, const bool* values,
                                                 std::int64_t /*position*/, std::int64_t count,
                                                 Scratch<Truth::Accumulator>& /*scratch*/) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(values);
  const auto flip = static_cast<std::uint8_t>(op.flip);
  std::uint8_t total = 0;
  for (std::int64_t i = 0; i < count; ++i) total |= bytes[i] ^ flip;
  return total;
}

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
