// Reduces long lines of adjacent elements: each warp loads its span straight into registers.
#pragma once

#include "treefold/cuda/group_tree.cuh"
#include "treefold/cuda/look_back.cuh"
#include "treefold/cuda/registers.cuh"
#include "treefold/cuda/results.cuh"
#include "treefold/cuda/warp_tree.cuh"
#include "treefold/plan/direct.hpp"

namespace treefold::detail::gpu {

// The total of a warp's vectors, where a lane has one from each row of 32. `position` is that of its first.
template <class Types, class Operator, int rows>
TREEFOLD_DEVICE auto reduce_loaded(const Operator& op, const uint4 (&vectors)[rows], std::int64_t position) {
  constexpr int width = Types::chunk_items;
  typename Operator::Accumulator totals[rows];
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const auto chunk = bits_as<Chunk<typename Types::Item, width>>(vectors[row]);
    typename Operator::Accumulator values[width];
#pragma unroll
    for (int k = 0; k < width; ++k)
      values[k] = op.enter(Types::value_of(chunk.item[k]), position + (row * warp_size * width + k));
    totals[row] = reduce_run<width>(op, values);
  }
  return reduce_warp_rows<rows>(op, totals);
}

// Positions decide ties, so a lane can find its own winner first, and make a 64-bit position only once.
template <class Types, class T, int rows>
TREEFOLD_DEVICE auto reduce_loaded(const ArgExtremum<T>& op, const uint4 (&vectors)[rows],
                                   std::int64_t position) {
  constexpr int width = Types::chunk_items;
  auto best = op.extremum.neutral();
  int winner = 0;
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const auto chunk = bits_as<Chunk<typename Types::Item, width>>(vectors[row]);
#pragma unroll
    for (int k = 0; k < width; ++k) {
      const auto key = op.extremum.enter(Types::value_of(chunk.item[k]), 0);
      winner = key > best ? row * warp_size * width + k : winner;
      best = op.extremum(best, key);
    }
  }
  return reduce_lanes(op, typename ArgExtremum<T>::Accumulator{best, position + winner});
}

// One run for each lane, loaded as vectors.
template <class Task>
TREEFOLD_DEVICE typename Task::Accumulator reduce_vectors(const Task& task, std::int64_t offset,
                                                          std::int64_t position) {
  using Types = TileTypes<Task>;
  constexpr int rows = Types::run_items / Types::chunk_items;
  const uint4* from = reinterpret_cast<const uint4*>(task.source.data + offset) + lane_index();
  uint4 vectors[rows];
#pragma unroll
  for (int row = 0; row < rows; ++row) vectors[row] = from[row * warp_size];
  return reduce_loaded<Types>(task.op, vectors, position + lane_index() * Types::chunk_items);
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

// The total of a warp's span of `count` elements, in batches. Lane k keeps that of batch k.
template <class Task>
TREEFOLD_DEVICE typename Task::Accumulator reduce_batches(const Task& task, std::int64_t offset,
                                                          std::int64_t position, int count) {
  constexpr int rows = TileTypes<Task>::register_run;
  constexpr int batch_items = rows * warp_size;
  auto kept = task.op.neutral();
#pragma unroll 1
  for (int at = 0; at < count; at += batch_items) {
    const auto total = reduce_elements<rows>(task, offset + at, position + at, count - at);
    if (count <= batch_items) return total;
    if (at == lane_index() * batch_items) kept = total;
  }
  return reduce_lanes(task.op, kept);
}

// Reads a line that is in stretches as if they were adjacent, counting from the start of one.
template <class Source>
struct JoinedStretches {
  Source source;
  std::int64_t start;
  Divisor<int> length;
  int gap;

  TREEFOLD_DEVICE auto operator()(std::int64_t offset) const {
    const auto index = static_cast<int>(offset);
    return source(start + index + std::int64_t{gap} * (index / length));
  }
};

template <class Call>
TREEFOLD_DEVICE typename Call::Accumulator reduce_span(const RowPlan& plan, const Call& task,
                                                       std::int64_t line_start, std::int64_t first) {
  using Types = TileTypes<Call>;
  constexpr int whole = warp_size * Types::run_items;
  const int count = clamped(plan.lines.length - first, whole);
  std::int64_t offset = line_start + first;
  if (const Stretches& stretches = plan.stretches; stretches.gap != 0) {
    std::int64_t stretch = first;
    const auto within = static_cast<int>(stretches.long_length.take_digit(stretch));
    offset += stretch * stretches.gap;
    if (within + count > stretches.length.value()) {
      const Task<typename Call::Operator, JoinedStretches<typename Call::Source>, typename Call::Sink>
          joined = {task.op,
                    {task.source, offset - within, stretches.length, stretches.gap},
                    task.sink,
                    task.outside};
      return reduce_batches(joined, within, first, count);
    }
  }
  if constexpr (Types::In::has_array && Types::has_vectors) {
    if (count == whole && reinterpret_cast<std::uintptr_t>(task.source.data + offset) % vector_bytes == 0)
      return reduce_vectors(task, offset, first);
  }
  return reduce_batches(task, offset, first, count);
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
  const std::int64_t first =
      (std::int64_t{piece} * warp_count + warp_index()) * (warp_size * TileTypes<Task>::run_items);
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
