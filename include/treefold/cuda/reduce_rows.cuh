// Reduces long lines of adjacent elements: each warp loads its span straight into registers.
#pragma once

#include "treefold/cuda/group_tree.cuh"
#include "treefold/cuda/look_back.cuh"
#include "treefold/cuda/registers.cuh"
#include "treefold/cuda/results.cuh"
#include "treefold/cuda/warp_tree.cuh"
#include "treefold/plan/direct.hpp"

namespace treefold::detail::gpu {

// One run for each lane, loaded as vectors.
template <class Task>
TREEFOLD_DEVICE typename Task::Accumulator reduce_vectors(const Task& task, std::int64_t offset,
                                                          std::int64_t position) {
  using Types = TileTypes<Task>;
  constexpr int width = Types::chunk_items;
  constexpr int rows = Types::run_items / width;
  const uint4* from = reinterpret_cast<const uint4*>(task.source.data + offset) + lane_index();
  uint4 vectors[rows];
#pragma unroll
  for (int row = 0; row < rows; ++row) vectors[row] = from[row * warp_size];
  typename Task::Accumulator totals[rows];
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const auto chunk = bits_as<Chunk<typename Types::Item, width>>(vectors[row]);
    typename Task::Operator::Value values[width];
#pragma unroll
    for (int k = 0; k < width; ++k) values[k] = Types::value_of(chunk.item[k]);
    totals[row] =
        reduce_values<width>(task.op, values, position + (row * warp_size + lane_index()) * width, 1);
  }
  return reduce_warp_rows<rows>(task.op, totals);
}

// `rows` elements for each lane, of which the warp has `count` in all, from any source.
template <int rows, class Task>
TREEFOLD_DEVICE typename Task::Accumulator reduce_elements(const Task& task, std::int64_t offset,
                                                           std::int64_t position, int count) {
  typename Task::Accumulator values[rows];
  load_values<rows>(task, offset + lane_index(), warp_size, position + lane_index(), warp_size,
                    divide_up(count - lane_index(), warp_size), values);
  return reduce_warp_rows<rows>(task.op, values);
}

// The total of a warp's span, in batches. Lane k keeps that of batch k, so there can be 32.
template <int batch_items, class Operator, class Batch>
TREEFOLD_DEVICE auto reduce_batches(const Operator& op, int count, const Batch& batch) {
  auto kept = op.neutral();
#pragma unroll 1
  for (int at = 0; at < count; at += batch_items) {
    const auto total = batch(at);
    if (count <= batch_items) return total;
    if (at == lane_index() * batch_items) kept = total;
  }
  return reduce_lanes(op, kept);
}

template <class Task>
TREEFOLD_DEVICE typename Task::Accumulator reduce_span(const RowPlan& plan, const Task& task,
                                                       std::int64_t line_start, std::int64_t first) {
  using Types = TileTypes<Task>;
  const int count = at_most(plan.lines.length - first, plan.warp_items);
  if constexpr (Types::In::has_array && Types::has_vectors) {
    constexpr int batch_items = warp_size * Types::run_items;
    if (plan.vectors_in && count % batch_items == 0) {
      return reduce_batches<batch_items>(
          task.op, count, [&](int at) { return reduce_vectors(task, line_start + first + at, first + at); });
    }
  }
  return reduce_batches<warp_size * Types::register_run>(task.op, count, [&](int at) {
    return reduce_elements<Types::register_run>(task, line_start + first + at, first + at, count - at);
  });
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
  const std::int64_t first = (std::int64_t{piece} * warp_count + warp_index()) * plan.warp_items;
  wait_for_earlier_work();
  Accumulator total = reduce_span(plan, task, start.in, first);
  if (lane_index() == 0) warps[warp_index()] = total;
  __syncthreads();
  if (warp_index() != 0) return;

  total = look_back<Algorithm::reduce>(task.op, board, plan.split, row_radix_bits, {piece, line, 0, true},
                                       warps.total(task.op, 0, warp_count));
  if (piece == plan.split.pieces - 1 && lane_index() == 0)
    write_total(task, plan.plain_out, start.out, total);
}

}  // namespace treefold::detail::gpu
