// Reduces lines of any layout: load a tile, reduce each run, each line, then across pieces.
#pragma once

#include "treefold/cuda/group_tree.cuh"
#include "treefold/cuda/load.cuh"
#include "treefold/cuda/run_tree.cuh"

namespace treefold::detail::gpu {

template <class Worker, class Task>
TREEFOLD_DEVICE void reduce_short_lines(const Task& task, const TilePlan& plan, const Tile& tile) {
  const bool regroups = plan.written_lines.value() > 1;
  const int inner_lines = plan.inner_lines.value();
  const int seats =
      regroups ? plan.outer_lines * round_up(inner_lines, written_group) : tile.outer_lines * inner_lines;
#pragma unroll 1
  for (int seat = thread_index(); seat < seats; seat += plan.grid.threads) {
    int index = seat;
    if (regroups) {
      int group = seat / written_group;
      const int outer = plan.written_lines.take_digit(group);
      const int inner = group * written_group + seat % written_group;
      if (inner >= inner_lines) continue;
      index = outer * inner_lines + inner;
    }
    const TileLine line(plan, index);
    if (!line.exists(tile)) continue;
    const Run run = {tile.positions, line.slot, 0};
    write_total(task, plan.store.plain, line.origin(plan, tile).out,
                tile.positions == 0 ? total_of_nothing(task) : Worker(task.op, run).reduce());
  }
}

template <class Task, Grains grains>
TREEFOLD_KERNEL(resident_reduce_tile_blocks(sizeof(typename Task::Accumulator), grains == Grains::cut))
void reduce_tiles(const __grid_constant__ TilePlan plan, const __grid_constant__ Task task,
                  const Board board) {
  using Types = TileTypes<Task>;
  using Accumulator = typename Task::Accumulator;

  Tile tile = find_tile(plan);
  wait_for_earlier_work();
  int index = 0;
#pragma unroll 1
  for (;; ++index) {
    TileLoader<Types, grains>(plan, tile).load(task.source);
    if (plan.length <= Types::chunk_items) return reduce_short_lines<ChunkWorker<Types>>(task, plan, tile);
    if (plan.length <= Types::run_items) return reduce_short_lines<RunWorker<Types>>(task, plan, tile);
    build_run_tree<Types>(task.op, tile, find_run<Types>(plan, tile));
    if (index + 1 == plan.tiles_in_piece || tile.first + tile.positions == plan.length) break;

    if (const TileLine line(plan, thread_index()); line.exists(tile)) {
      TileStack<Accumulator>{line.totals<Accumulator>(plan)}.push(task.op, index, Types::node(line.slot, 0));
    }
    __syncthreads();
    tile.move_to(plan, tile.first + plan.positions);
  }

  const int radix_bits = plan.split.radix_bits;
  const TileLine line(plan, thread_index() >> radix_bits);
  const Seat seat = line.seat(tile);
  Accumulator total = task.op.neutral();
  if (seat.active) {
    total = Types::node(line.slot, 0);
    TileStack<Accumulator>{line.totals<Accumulator>(plan)}.earlier(
        index, [&](const Accumulator& block) { total = task.op(block, total); });
  }
  if (plan.split.pieces > 1)
    total = look_back<Algorithm::reduce>(task.op, board, plan.split, radix_bits, seat, total);
  if (seat.holds_total(plan.split, radix_bits))
    write_total(task, plan.store.plain, line.origin(plan, tile).out, total);
}

}  // namespace treefold::detail::gpu
