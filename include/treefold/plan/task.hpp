// A checked call as the kernels take it: an operator, a source, a sink, and what lies outside the tree.
#pragma once

#include <cstdint>

#include "treefold/core/average.hpp"

namespace treefold::detail {

// A block's unrounded total as it is kept between calls, the same for every back end. It is never padding.
template <class Accumulator>
struct Kept {
  using Total = Accumulator;
  TREEFOLD_INLINE static Total total(const Accumulator& accumulator) { return accumulator; }
  TREEFOLD_INLINE static Accumulator accumulator(const Total& total) { return total; }
};
template <class T>
struct Kept<Perhaps<T>> {
  using Total = T;
  TREEFOLD_INLINE static Total total(const Perhaps<T>& accumulator) { return accumulator.value; }
  TREEFOLD_INLINE static Perhaps<T> accumulator(const Total& total) { return {total, 1}; }
};

template <class Accumulator>
using KeptTotal = typename Kept<Accumulator>::Total;

template <class Accumulator>
struct Outside {
  // The result of no elements: the initial value if there is one, else the identity.
  Accumulator start;
  // Whether `start` is an initial value, to be added onto every result last of all.
  bool has_initial = false;
  // Whether a reduction leaves each line's total unfinished, in the memory of its sink, which must be a
  // StoreAny. There is then no initial value, and no line is empty.
  bool keeps_totals = false;

  // For scanning a piece of a longer line: one total for each set bit of the piece's offset, smallest block
  // first, at `totals + Offsets::per_line`. The offset must be a multiple of a power of two that is at least
  // the piece's length; any other piece splits into at most 64 that are.
  std::uint64_t offset = 0;
  const KeptTotal<Accumulator>* totals = nullptr;

  Average average = {};  // of a float sum
};

enum class ScanKind : std::uint8_t { inclusive, exclusive };

template <class OperatorType, class SourceType, class SinkType>
struct Task {
  using Operator = OperatorType;
  using Source = SourceType;
  using Sink = SinkType;
  using Accumulator = typename Operator::Accumulator;

  Operator op;
  Source source;
  Sink sink;
  Outside<Accumulator> outside;
};

template <class Task>
inline constexpr bool can_keep_totals = is_typed_at_run_time<typename Task::Sink>;

template <class Task>
TREEFOLD_INLINE void keep_total(const Task& task, std::int64_t offset,
                                const typename Task::Accumulator& total) {
  using Accumulator = typename Task::Accumulator;
  static_cast<KeptTotal<Accumulator>*>(task.sink.data)[offset] = Kept<Accumulator>::total(total);
}

}  // namespace treefold::detail
