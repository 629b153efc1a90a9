// Reduces and scans segments of any lengths, in one kernel each.
//   plan/windows.hpp   shares the segments out evenly, a window to a warp
//   window.cuh         takes a window in stages that fit shared memory, and stage_copy.cuh moves them
//   stage_deal.cuh     gives each lane a short segment or a run, and stage_runs.cuh works on it
//   look_back.cuh      joins the pieces of a long segment
#pragma once

#include "treefold/core/custom.hpp"
#include "treefold/core/fill.hpp"
#include "treefold/cuda/launch_plan.cuh"
#include "treefold/cuda/look_back.cuh"
#include "treefold/cuda/stage_copy.cuh"
#include "treefold/cuda/stage_runs.cuh"

namespace treefold::detail::gpu {

// As `climb`, for a batch that is one piece of a longer segment. `prefix` is each lane's, within the piece.
template <Algorithm algorithm, class Task, class Accumulator>
TREEFOLD_DEVICE Accumulator join_pieces(const WindowPlan& plan, const Task& task, const Board& board,
                                        int feature, const Stage& stage, const DealtRun& run,
                                        const Accumulator& prefix, Accumulator* earlier = nullptr) {
  using Types = WindowTypes<Task>;
  const auto place =
      static_cast<unsigned>(static_cast<std::uint64_t>(stage.element + run.begin) / Types::piece_items);
  const auto piece = static_cast<unsigned>(run.piece);
  return climb<algorithm, 1>(task.op, BoardLine<Accumulator>(board, plan.split, feature, 0),
                             {piece, static_cast<unsigned>(plan.split.pieces - 1), 0, place - piece},
                             !run.goes_on, segment_radix_bits, true,
                             shuffle(prefix, (run.length - 1) / Types::run_items), earlier);
}

// Brings a stage into shared memory, and into L2 the node of its last piece, if the segment goes on.
template <class Task>
TREEFOLD_DEVICE void load_stage(const WindowPlan& plan, const Task& task, const Board& board,
                                const Window<WindowTypes<Task>>& window, const Stage& stage) {
  if (stage.goes_on && lane_index() == 0 && window.exists(window.feature())) {
    const auto end = static_cast<std::uint64_t>(stage.element + stage.items);
    const auto place = static_cast<unsigned>(end / WindowTypes<Task>::piece_items) - 1;
    prefetch_nodes(BoardLine<typename Task::Accumulator>(board, plan.split, window.feature(), 0),
                   {place, static_cast<unsigned>(plan.split.pieces - 1), 0}, segment_radix_bits);
  }
  StageCopier<Task>(plan, window, stage).load(task.source);
}

// What turns the items of one line into the operator's values.
template <class Source>
TREEFOLD_DEVICE auto term_for([[maybe_unused]] const Source& source, [[maybe_unused]] std::int64_t offset) {
  if constexpr (has_line_input<Source>) {
    return [function = source.function, input = source.second(offset)](const auto& item) {
      return function(item, input);
    };
  } else {
    return Unchanged{};
  }
}

template <class Task>
TREEFOLD_KERNEL(resident_window_blocks)
void reduce_windows(const __grid_constant__ WindowPlan plan, const __grid_constant__ Task task,
                    const Board board, const __grid_constant__ Fill<typename Task::Sink> fill) {
  using Types = WindowTypes<Task>;
  using Accumulator = typename Task::Accumulator;
  const Window<Types> window(plan);
  wait_for_earlier_work();
  window.for_each_stage([&](const Stage& stage) {
    load_stage(plan, task, board, window, stage);
    if (!window.exists(window.feature())) return;
    const int slot = window.slot();
    const Offsets origin = window.origin(window.feature()) + plan.segments.next * stage.segment;
    const auto place_of = [&](const StagedPiece& piece) {
      return origin + plan.segments.next * static_cast<unsigned>(piece.segment);
    };
    const auto total_of = [&](const auto& run) {
      return staged_run(task, term_for(task.source, place_of(run).in2), slot, run).reduce();
    };
    Dealer<Types>(window, stage)
        .deal(
            [&](const StagedPiece& piece) {
              if (piece.length == 0 && fill.given) return fill.store(task.sink, place_of(piece).out);
              write_total(task, plan.plain_out, place_of(piece).out,
                          piece.length == 0 ? total_of_nothing(task) : total_of(piece), piece.length);
            },
            [&](const DealtRun& run) {
              Accumulator total =
                  LaneTree<Accumulator>(task.op, total_of(run), lane_index(), run.index, run.levels).prefix();
              if (run.is_split())
                total =
                    join_pieces<Algorithm::reduce>(plan, task, board, window.feature(), stage, run, total);
              if (run.idle || run.goes_on || (run.index + 1) * Types::run_items < run.length) return;
              write_total(task, plan.plain_out, place_of(run).out, total,
                          std::int64_t{run.piece} * Types::piece_items + run.length);
            });
  });
}

template <class Task>
TREEFOLD_KERNEL(resident_window_blocks)
void scan_windows(const __grid_constant__ WindowPlan plan, const __grid_constant__ Task task,
                  const Board board, const ScanKind kind) {
  using Types = WindowTypes<Task>;
  using Accumulator = typename Task::Accumulator;
  const Window<Types> window(plan);
  wait_for_earlier_work();
  window.for_each_stage([&](const Stage& stage) {
    load_stage(plan, task, board, window, stage);
    if (window.exists(window.feature())) {
      const int slot = window.slot();
      auto* piece_totals = &shared_at<Accumulator>(slot + Types::bytes);
      const auto add_initial = [&](const auto& add) {
        if (task.outside.has_initial) add(task.outside.start);
      };
      Dealer<Types>(window, stage)
          .deal(
              [&](const StagedPiece& piece) {
                staged_run(task, Unchanged{}, slot, piece).scan(kind, add_initial);
              },
              [&](const DealtRun& run) {
                const auto staged = staged_run(task, Unchanged{}, slot, run);
                const LaneTree<Accumulator> lanes(task.op,
                                                  run.levels > 0 ? staged.reduce() : task.op.neutral(),
                                                  lane_index(), run.index, run.levels);
                if (run.is_split()) {
                  join_pieces<Algorithm::scan>(plan, task, board, window.feature(), stage, run,
                                               lanes.prefix(), piece_totals);
                  __syncwarp();
                }
                staged.scan(kind, [&](const auto& add) {
                  if (run.levels > 0) lanes.earlier(add);
                  earlier_pieces(piece_totals, run.piece, add);
                  add_initial(add);
                });
              });
    }
    StageCopier<Task>(plan, window, stage).store(task.sink);
  });
}

template <class Kernel, class Task, class Last>
void launch_windows(const Backend& backend, Kernel* kernel, Algorithm algorithm, const Task& task,
                    const Segments& segments, const Tuning& tuning, const Last& last) {
  using Types = WindowTypes<Task>;
  const auto facts = []<class Input>(const Input& input) {
    return Staging<Input, typename Types::Item>::facts(input);
  };
  WindowRequest request = {algorithm,
                           Types::layout,
                           sizeof(typename Task::Accumulator),
                           facts(staged_input(task.source)),
                           TileTypes<Task>::Out::facts(task.sink),
                           {}};
  if constexpr (is_sparse_product<typename Task::Source>) request.vector = facts(task.source.second);
  WindowPlan plan = plan_windows(segments, request, tuning);
  with_windows(backend, segments, Types::piece_items, [&](const Windows& windows) {
    plan.windows = windows;
    launch_plan(backend, kernel, plan, task, last);
  });
}

template <class Task>
void reduce_segments(const Backend& backend, const Task& task, const Segments& segments,
                     const Fill<typename Task::Sink>& fill, const Tuning& tuning = {}) {
  launch_windows(backend, &reduce_windows<Task>, Algorithm::reduce, task, segments, tuning, fill);
}

template <class Task>
void scan_segments(const Backend& backend, const Task& task, const Segments& segments, ScanKind kind,
                   const Tuning& tuning = {}) {
  launch_windows(backend, &scan_windows<Task>, Algorithm::scan, task, segments, tuning, kind);
}

}  // namespace treefold::detail::gpu
