// The last steps of every kernel: adding on what came before, and what lies outside the tree.
#pragma once

#include <cstdint>

#include "treefold/core/order.hpp"
#include "treefold/cuda/staging.cuh"
#include "treefold/plan/task.hpp"

namespace treefold::detail::gpu {

// `earlier(add)` calls `add` on the total of each block before the values, nearest first.
template <int count, class Operator, class Accumulator, class Earlier>
TREEFOLD_DEVICE void add_earlier(const Operator& op, Accumulator* values, const Earlier& earlier) {
  if constexpr (Operator::associative) {
    Accumulator carry = op.neutral();
    earlier([&](const Accumulator& block) { carry = op(block, carry); });
    prepend<count>(op, carry, values);
  } else {
    earlier([&](const Accumulator& block) { prepend<count>(op, block, values); });
  }
}

// Scans values in place. An exclusive scan moves them along and starts with `opening`. Returns their total.
template <int count, class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator scan_values(const Operator& op, Accumulator* values, ScanKind kind,
                                        const Accumulator& opening) {
  if constexpr (Operator::associative) {
#pragma unroll
    for (int k = 1; k < count; ++k) values[k] = op(values[k - 1], values[k]);
  } else {
    scan_run<count>(op, values);
  }
  const Accumulator total = values[count - 1];
  if (kind == ScanKind::exclusive) {
#pragma unroll
    for (int k = count - 1; k > 0; --k) values[k] = values[k - 1];
    values[0] = opening;
  }
  return total;
}

// What an exclusive scan puts first in a run: the neutral element, unless nothing at all comes before it.
template <class Task>
TREEFOLD_DEVICE typename Task::Accumulator opening_at(const Task& task, std::int64_t position) {
  const bool nothing_before = position == 0 && task.outside.offset == 0 && !task.outside.has_initial;
  return nothing_before ? task.outside.start : task.op.neutral();
}

// Lets the operator change `value`, if it is the first of its line. `line_offset()` is as for
// `earlier_outside`.
template <class Task, class Value, class LineOffset>
TREEFOLD_DEVICE void open_line([[maybe_unused]] const Task& task, [[maybe_unused]] bool first,
                               [[maybe_unused]] Value& value,
                               [[maybe_unused]] const LineOffset& line_offset) {
  if constexpr (OpensLines<typename Task::Operator>) {
    if (first && task.outside.offset == 0) value = task.op.open(value, line_offset());
  }
}

// The totals that `look_back` left for a piece.
template <int unroll = 1, class Accumulator, class Add>
TREEFOLD_DEVICE void earlier_pieces(const Accumulator* totals, int piece, const Add& add) {
#pragma unroll unroll
  for (const Accumulator* end = totals + __popc(piece); totals != end; ++totals) add(Accumulator(*totals));
}

// `line_offset()` gives the line's place in the caller's totals.
template <class Accumulator, class LineOffset, class Add>
TREEFOLD_DEVICE void earlier_outside(const Outside<Accumulator>& outside, const LineOffset& line_offset,
                                     const Add& add) {
  if (outside.offset != 0) {
    const auto* totals = outside.totals + line_offset();
#pragma unroll 1
    for (int k = 0; k < __popcll(outside.offset); ++k) add(Kept<Accumulator>::accumulator(totals[k]));
  }
  if (outside.has_initial) add(outside.start);
}

// Finishes a reduction. `plain` says that the sink stores outputs as they are, which saves choosing a type.
template <class Task>
TREEFOLD_DEVICE void write_total(const Task& task, bool plain, std::int64_t offset,
                                 typename Task::Accumulator total, [[maybe_unused]] std::int64_t length) {
  using Out = typename TileTypes<Task>::Out;
  if constexpr (can_keep_totals<Task>) {
    if (task.outside.keeps_totals) return keep_total(task, offset, total);
  }
  if (task.outside.has_initial) total = task.op(task.outside.start, total);
  if constexpr (can_average<Task>) {
    if (const Average& average = task.outside.average; average.how != Averaging::none)
      return store_average(task.sink, offset, total, {average.how, length, average.ddof});
  }
  const auto result = task.op.finish(total);
  if constexpr (Out::has_array) {
    if (plain) {
      reinterpret_cast<typename Out::Item*>(task.sink.data)[offset] = convert<typename Out::Item>(result);
      return;
    }
  }
  with_type(task.sink, [&](const auto& sink) { sink(offset, result); });
}

// The same where all lines have one length.
template <class Task>
TREEFOLD_DEVICE void write_total(const Task& task, bool plain, std::int64_t offset,
                                 const typename Task::Accumulator& total) {
  write_total(task, plain, offset, total, task.outside.average.length);
}

// What stands for the total of an empty line.
template <class Task>
TREEFOLD_DEVICE typename Task::Accumulator total_of_nothing(const Task& task) {
  return task.outside.has_initial ? task.op.neutral() : task.outside.start;
}

}  // namespace treefold::detail::gpu
