// Scans lines of any layout in one pass: load a tile, find the totals before each run, scan it, store.
#pragma once

#include "treefold/cuda/load.cuh"
#include "treefold/cuda/prefetch.cuh"
#include "treefold/cuda/run_tree.cuh"
#include "treefold/cuda/store.cuh"

namespace treefold::detail::gpu {

// These call `add` on the totals before a run, nearest first: in its tile, and before that. nvcc 13.0 never
// finishes if they return a lambda instead.
template <class Types, class Add>
TREEFOLD_DEVICE void earlier_runs(const TileRun& run, const Add& add) {
#pragma unroll 1
  for (int node = run.index; node != 0; node &= node - 1)
    add(typename Types::Accumulator(Types::node(run.line.slot, node)));
}

template <class Task, class Add>
TREEFOLD_DEVICE void earlier_tiles(const Task& task, const TilePlan& plan, const Tile& tile,
                                   const TileRun& run, const Add& add) {
  earlier_pieces<2>(run.line.totals<typename Task::Accumulator>(plan), tile.piece, add);
  earlier_outside(task.outside, [&] { return run.line.origin(plan, tile).per_line; }, add);
}

template <class Worker, class Task>
TREEFOLD_DEVICE void scan_one_run(const Task& task, ScanKind kind, const TilePlan& plan, const Tile& tile,
                                  const TileRun& run) {
  using Types = TileTypes<Task>;
  const auto earlier = [&](const auto& add) {
    earlier_runs<Types>(run, add);
    earlier_tiles(task, plan, tile, run, add);
  };
  Worker(task.op, run).scan(kind, opening_at(task, run.first), earlier, [&](const auto& value) {
    return Types::result_of(task.op, value);
  });
}

// The line whose look-back the thread serves.
TREEFOLD_DEVICE TileLine served_line(const TilePlan& plan) {
  return {plan, afresh(thread_index()) >> plan.split.radix_bits};
}

// Calls `meanwhile()` between publishing the tile's totals and waiting for the earlier tiles'.
template <class Task, class Meanwhile>
TREEFOLD_DEVICE void exchange_totals(const Task& task, const TilePlan& plan, const Tile& tile,
                                     const Board& board, const Meanwhile& meanwhile) {
  const int radix_bits = plan.split.radix_bits;
  const TileLine line = served_line(plan);
  publish_piece(task.op, board, plan.split, radix_bits, line.seat(tile),
                line.exists(tile) ? TileTypes<Task>::node(line.slot, 0) : task.op.neutral());
  meanwhile();
  const TileLine again = served_line(plan);
  gather_earlier(task.op, board, plan.split, radix_bits, again.seat(tile),
                 again.totals<typename Task::Accumulator>(plan));
  __syncthreads();
}

// The scan within the tile hides part of the wait, where there is room to keep what it gives.
template <class Task>
TREEFOLD_DEVICE void scan_long_lines(const Task& task, ScanKind kind, const TilePlan& plan, const Tile& tile,
                                     const Board& board) {
  using Types = TileTypes<Task>;
  const auto with_run = [&](const auto& work) {
    if (const TileRun run = find_run<Types>(plan, tile); run.count > 0) work(run);
  };
  build_run_tree<Types>(task.op, tile, find_run<Types>(plan, tile));
  if (plan.split.pieces > 1) {
    if constexpr (Types::holds_accumulators) {
      exchange_totals(task, plan, tile, board, [&] {
        with_run([&](const TileRun& run) {
          RunWorker<Types>(task.op, run)
              .scan(
                  kind, opening_at(task, run.first), [&](const auto& add) { earlier_runs<Types>(run, add); },
                  [](const auto& value) { return value; });
        });
      });
      return with_run([&](const TileRun& run) {
        RunWorker<Types>(task.op, run).complete([&](const auto& add) {
          earlier_tiles(task, plan, tile, run, add);
        });
      });
    } else {
      exchange_totals(task, plan, tile, board, [] {});
    }
  }
  with_run([&](const TileRun& run) { scan_one_run<RunWorker<Types>>(task, kind, plan, tile, run); });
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
  if (plan.split.pieces > 1)
    prefetch_nodes<Accumulator>(board, plan.split, plan.split.radix_bits, served_line(plan).seat(tile));
  constexpr bool cuts = Types::cuts_vectors && Types::item_bytes < least_copy_bytes;
  TileLoader<Types, cuts ? Grains::all : Grains::ordinary>(plan, tile).load(task.source);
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
    scan_long_lines(task, kind, plan, tile, board);
  }
  TileStorer<Types>(plan, tile).store(task.sink);
}

}  // namespace treefold::detail::gpu
