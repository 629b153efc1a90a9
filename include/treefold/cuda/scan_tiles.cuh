// Scans lines of any layout in one pass: load a tile, find the totals before each run, scan it, store.
#pragma once

#include "treefold/cuda/load.cuh"
#include "treefold/cuda/prefetch.cuh"
#include "treefold/cuda/run_tree.cuh"
#include "treefold/cuda/store.cuh"

namespace treefold::detail::gpu {

template <class Worker, class Task>
TREEFOLD_DEVICE void scan_one_run(const Task& task, ScanKind kind, const TilePlan& plan, const Tile& tile,
                                  const TileRun& run) {
  using Types = TileTypes<Task>;
  using Accumulator = typename Task::Accumulator;
  const auto earlier = [&](const auto& add) {
#pragma unroll 1
    for (int node = run.index; node != 0; node &= node - 1)
      add(Accumulator(Types::node(run.line.slot, node)));
    earlier_pieces<2>(run.line.totals<Accumulator>(plan), tile.piece, add);
    earlier_outside(task.outside, [&] { return run.line.origin(plan, tile).per_line; }, add);
  };
  Worker(task.op, run).scan(kind, opening_at(task, run.first), earlier, [&](const Accumulator& value) {
    return Types::result_of(task.op, value);
  });
}

template <class Worker, class Task>
TREEFOLD_DEVICE void scan_short_lines(const Task& task, ScanKind kind, const TilePlan& plan, Tile tile) {
  tile.piece = 0;  // as it is, but this lets the compiler know
  for_each_line(plan, tile, [&](const TileLine& line) {
    scan_one_run<Worker>(task, kind, plan, tile, {{tile.positions, line.slot, 0}, line, 0});
  });
}

template <class Task>
TREEFOLD_KERNEL(resident_scan_tile_blocks(sizeof(typename Task::Accumulator)))
void scan_tiles(const __grid_constant__ TilePlan plan, const __grid_constant__ Task task, const Board board,
                const ScanKind kind) {
  using Types = TileTypes<Task>;
  using Accumulator = typename Task::Accumulator;

  const Tile tile = find_tile(plan);
  wait_for_earlier_work();
  prefetch_ahead(plan.prefetch, task.source);
  TileLoader<Types>(plan, tile).load(task.source);
  if constexpr (OpensLines<typename Task::Operator>) {
    for_each_line(plan, tile, [&](const TileLine& line) {
      open_line(task, tile.first == 0, shared_at<typename Types::Item>(line.slot),
                [&] { return line.origin(plan, tile).per_line; });
    });
    __syncthreads();
  }
  if (plan.length <= Types::chunk_items) {
    scan_short_lines<ChunkWorker<Types>>(task, kind, plan, tile);
  } else if (plan.length <= Types::run_items) {
    scan_short_lines<RunWorker<Types>>(task, kind, plan, tile);
  } else {
    build_run_tree<Types>(task.op, tile, find_run<Types>(plan, tile));
    if (plan.split.pieces > 1) {
      const TileLine line(plan, thread_index() >> plan.split.radix_bits);
      const Seat seat = line.seat(tile);
      look_back<Algorithm::scan>(task.op, board, plan.split, plan.split.radix_bits, seat,
                                 seat.active ? Types::node(line.slot, 0) : task.op.neutral(),
                                 line.totals<Accumulator>(plan));
      __syncthreads();
    }
    const TileRun run = find_run<Types>(plan, tile);
    if (run.count > 0) scan_one_run<RunWorker<Types>>(task, kind, plan, tile, run);
  }
  TileStorer<Types>(plan, tile).store(task.sink);
}

}  // namespace treefold::detail::gpu
