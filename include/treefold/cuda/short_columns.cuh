// Columns of a few elements. A thread takes several whole lines, to keep enough loads in flight.
#pragma once

#include "treefold/cuda/registers.cuh"
#include "treefold/cuda/results.cuh"
#include "treefold/plan/direct.hpp"

namespace treefold::detail::gpu {

// Loads the thread's lines, then calls `finish(values, line)` on each, with `values` an array of the
// plan's short length.
template <class Task, int length = 2, class Finish>
TREEFOLD_DEVICE void for_each_short_line(const ColumnPlan& plan, const Task& task, const Finish& finish) {
  using Types = TileTypes<Task>;
  constexpr int items = Types::register_run / short_column_divisor;
  if constexpr (length <= items) {
    if (plan.short_length != length) return for_each_short_line<Task, 2 * length>(plan, task, finish);
    constexpr int lines = items / length;
    const int first = static_cast<int>(blockIdx.x) * lines * max_block_threads + thread_index();
    if (first >= plan.lines.count) return;
    const auto valid = static_cast<int>(plan.lines.length);
    // With more conditions than predicate registers, the later loads would wait for the earlier ones'
    // results.
    if constexpr (length > 2) __builtin_assume(valid > length / 2);
    typename Types::Item loaded[lines][length] = {};
#pragma unroll
    for (int k = 0; k < lines; ++k) {
      // Past the last line it loads its own first again, which is cheaper than a branch. Another thread's
      // would race with that thread's store, in a scan in place.
      const int next = first + k * max_block_threads;
      const int line = next < plan.lines.count ? next : first;
      load_items<length>(task, plan.lines.start_of(line), plan.lines.along, valid, loaded[k]);
    }
#pragma unroll
    for (int k = 0; k < lines; ++k) {
      typename Task::Accumulator values[length];
      enter_items<length>(task, loaded[k], 0, 1, valid, values);
      if (const int line = first + k * max_block_threads; line < plan.lines.count) finish(values, line);
    }
  }
}

template <class Task>
TREEFOLD_DEVICE void reduce_short_columns(const ColumnPlan& plan, const Task& task) {
  for_each_short_line(plan, task, [&]<int length>(typename Task::Accumulator(&values)[length], int line) {
    write_total(task, plan.plain_out, plan.lines.start_of(line).out, reduce_run<length>(task.op, values));
  });
}

template <class Task>
TREEFOLD_DEVICE void scan_short_columns(const ColumnPlan& plan, const Task& task, ScanKind kind) {
  for_each_short_line(plan, task, [&]<int length>(typename Task::Accumulator(&values)[length], int line) {
    const auto line_offset = [&] { return plan.lines.start_of(line).per_line; };
    open_line(task, true, values[0], line_offset);
    scan_values<length>(task.op, values, kind, opening_at(task, 0));
    add_earlier<length>(task.op, values,
                        [&](const auto& add) { earlier_outside(task.outside, line_offset, add); });
    store_results<length>(task, plan.lines.start_of(line).out, plan.lines.along.out,
                          static_cast<int>(plan.lines.length), values);
  });
}

}  // namespace treefold::detail::gpu
