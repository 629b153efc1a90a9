// Reduces long lines of adjacent elements: each warp loads its span straight into registers.
#pragma once

#include "treefold/cuda/group_tree.cuh"
#include "treefold/cuda/look_back.cuh"
#include "treefold/cuda/reduce_vectors.cuh"
#include "treefold/cuda/registers.cuh"
#include "treefold/cuda/results.cuh"
#include "treefold/cuda/warp_tree.cuh"
#include "treefold/plan/direct.hpp"

namespace treefold::detail::gpu {

// `rows` elements for each lane, of which the warp has `count` in all, from any source.
template <int rows, class Task>
TREEFOLD_DEVICE typename Task::Accumulator reduce_elements(const Task& task, Offsets place, ShortOffsets step,
                                                           std::int64_t position, int count) {
  typename Task::Accumulator values[rows];
  if constexpr (is_of_indices<typename Task::Source>) {
    // With no memory to follow, a lane takes neighbours, and needs no shuffles for them. Its line is the
    // range.
    const int before = lane_index() * rows;
    load_values<rows>(task, {position + before, 0, 0, 0}, step, position + before, 1, count - before, values);
    return reduce_lanes(task.op, reduce_run<rows>(task.op, values));
  } else {
    load_values<rows>(task, place + step * lane_index(), step.times(warp_size), position + lane_index(),
                      warp_size, divide_up(count - lane_index(), warp_size), values);
    return reduce_warp_rows<rows>(task.op, values);
  }
}

// The total of a warp's span of `count` elements, in at most 32 batches. Lane k keeps that of batch k.
template <class Task>
TREEFOLD_DEVICE typename Task::Accumulator reduce_batches(const Task& task, Offsets place, ShortOffsets step,
                                                          std::int64_t position, int count) {
  constexpr int rows = TileTypes<Task>::register_run;
  constexpr int batch_items = rows * warp_size;
  auto kept = task.op.neutral();
#pragma unroll 1
  for (int at = 0; at < count; at += batch_items) {
    const auto total = reduce_elements<rows>(task, place + step * at, step, position + at, count - at);
    if (count <= batch_items) return total;
    if (at == lane_index() * batch_items) kept = total;
  }
  return reduce_lanes(task.op, kept);
}

// Reads a line that is in stretches as if they were adjacent, counting from the start of one.
template <class Source>
struct JoinedStretches {
  using Value = ValueOf<Source>;

  Source source;
  std::int64_t start;
  Divisor<int> length;
  int gap;

  TREEFOLD_DEVICE Value operator()(std::int64_t offset) const {
    const auto index = static_cast<int>(offset);
    return source(start + index + std::int64_t{gap} * (index / length));
  }
};

template <class Source>
TREEFOLD_DEVICE auto joined(const Source& source, std::int64_t start, const Stretches& stretches) {
  return JoinedStretches<Source>{source, start, stretches.length, stretches.gap};
}

// The planner has seen to it that a second input has no gaps.
template <class Function, class First, class Second>
TREEFOLD_DEVICE auto joined(const Mapped<Function, First, Second>& source, std::int64_t start,
                            const Stretches& stretches) {
  return Mapped<Function, JoinedStretches<First>, Second>{
      source.function, joined(source.first, start, stretches), source.second};
}

// The elements that a warp takes.
template <class Task>
TREEFOLD_DEVICE int span_items(const RowPlan& plan) {
  return warp_size * TileTypes<Task>::run_items * (is_of_indices<typename Task::Source> ? plan.span_runs : 1);
}

template <class Call>
TREEFOLD_DEVICE typename Call::Accumulator reduce_span(const RowPlan& plan, const Call& task,
                                                       Offsets line_start, std::int64_t first) {
  using Types = TileTypes<Call>;
  const int whole = span_items<Call>(plan);
  const int count = clamped(plan.lines.length - first, whole);
  const ShortOffsets step = {1, 0, 0, plan.lines.along.in2};
  Offsets place = line_start + step * first;
  if constexpr (!is_of_indices<typename Call::Source>) {
    if (const Stretches& stretches = plan.stretches; stretches.gap != 0) {
      std::int64_t stretch = first;
      const auto within = static_cast<int>(stretches.long_length.take_digit(stretch));
      place.in += stretch * stretches.gap;
      if (within + count > stretches.length.value()) {
        auto source = joined(task.source, place.in - within, stretches);
        const Task<typename Call::Operator, decltype(source), typename Call::Sink> across_gaps = {
            task.op, source, task.sink, task.outside};
        return reduce_batches(across_gaps, {within, 0, 0, place.in2}, step, first, count);
      }
    }
  }
  if constexpr (Types::In::has_array && Types::has_vectors) {
    if (count == whole && starts_a_vector(task.source, place.in))
      return reduce_vectors(task, place.in, first);
  } else if constexpr (is_mapped<typename Call::Source>) {
    typename Call::Accumulator total;
    if (count == whole && reduce_mapped_vectors(task, place, step.in2, first, total)) return total;
  }
  return reduce_batches(task, place, step, first, count);
}

template <class Task>
TREEFOLD_KERNEL(resident_register_blocks)
void reduce_rows(const __grid_constant__ RowPlan plan, const __grid_constant__ Task task, const Board board) {
  using Accumulator = typename Task::Accumulator;
  __shared__ Accumulator warp_totals[GroupTotals<Accumulator>::most];
  const GroupTotals<Accumulator> warps = {warp_totals, 1};
  const int warp_count = plan.grid.threads / warp_size;

  int line = static_cast<int>(blockIdx.x);
  const int piece = plan.pieces.take_digit(line);
  const Offsets start = plan.lines.start_of(line);
  const std::int64_t first = (std::int64_t{piece} * warp_count + warp_index()) * span_items<Task>(plan);
  wait_for_earlier_work();
  Accumulator total = reduce_span(plan, task, start, first);
  if (lane_index() == 0) warps[warp_index()] = total;
  __syncthreads();
  if (warp_index() != 0) return;

  total = look_back<Algorithm::reduce>(task.op, board, plan.split, row_radix_bits, {piece, line, 0, true},
                                       warps.total(task.op, 0, warp_count));
  if (piece == plan.split.pieces - 1 && lane_index() == 0)
    write_total(task, plan.plain_out, start.out, total);
}

}  // namespace treefold::detail::gpu
