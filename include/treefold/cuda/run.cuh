// Runs any task on CUDA. There are three strategies, each with a reduction and a scan, and one launch does
// it:
//   rows     long lines of adjacent elements; a block takes a piece of one
//   columns  lines that lie side by side; a thread takes a run of one
//   tiles    everything else, through shared memory: short rows, narrow columns, axes that will not merge,
//            and types that are known only at run time
#pragma once

#include "treefold/cuda/columns.cuh"
#include "treefold/cuda/launch_plan.cuh"
#include "treefold/cuda/reduce_rows.cuh"
#include "treefold/cuda/reduce_tiles.cuh"
#include "treefold/cuda/scan_rows.cuh"
#include "treefold/cuda/scan_tiles.cuh"

namespace treefold::detail::gpu {

template <class Task>
inline constexpr bool has_typed_source = !is_typed_at_run_time<typename Task::Source>;

template <class Source>
bool reads_from(const Source& source, std::uintptr_t address) {
  if constexpr (is_mapped<Source>) {
    return reads_from(source.first, address) || reads_from(source.second, address);
  } else if constexpr (requires { source.data; }) {
    return reinterpret_cast<std::uintptr_t>(source.data) == address;
  } else {
    return false;
  }
}

template <class Task, class Types = TileTypes<Task>>
Request request_for(Algorithm algorithm, const Task& task) {
  const ArrayFacts out = Types::Out::facts(task.sink);
  return {algorithm,
          Types::layout,
          TileTypes<Task>::In::facts(task.source),
          out,
          reads_from(task.source, out.address),
          is_of_indices<typename Task::Source>,
          is_mapped<typename Task::Source>,
          Types::cuts_vectors,
          Types::sums_packed};
}

// Returns false, having done nothing, if only the general tiles can take the lines.
template <class Task>
bool reduce_directly(const Backend& backend, const Task& task, const Lines& lines,
                     const Tuning& tuning = {}) {
  const Request request = request_for(Algorithm::reduce, task);
  if (const auto plan = plan_rows(lines, request, tuning)) {
    launch_plan(backend, &reduce_rows<Task>, *plan, task);
    return true;
  }
  // An index range is one line, so that would be a kernel compiled for nothing.
  if constexpr (!is_of_indices<typename Task::Source>) {
    if (const auto plan = plan_columns(lines, request, tuning)) {
      launch_plan(backend, &reduce_columns<Task>, *plan, task);
      return true;
    }
  }
  return false;
}

template <class Task>
void reduce_lines(const Backend& backend, const Task& task, const Lines& lines, const Tuning& tuning = {}) {
  const Request request = request_for(Algorithm::reduce, task);
  if constexpr (has_typed_source<Task>) {
    if (!tiles_load_better(lines, request, tuning) && reduce_directly(backend, task, lines, tuning)) return;
  }
  const TilePlan plan = plan_tiles(lines, request, tuning);
  if constexpr (TileTypes<Task>::cuts_vectors) {
    if (is_cut(plan.load.grain)) return launch_plan(backend, &reduce_tiles<Task, Grains::cut>, plan, task);
  }
  launch_plan(backend, &reduce_tiles<Task, Grains::ordinary>, plan, task);
}

// As `reduce_directly`.
template <class Task>
bool scan_directly(const Backend& backend, const Task& task, const Lines& lines, ScanKind kind,
                   const Tuning& tuning = {}) {
  if constexpr (can_scan_rows<Task>) {
    if (const auto plan =
            plan_rows(lines, request_for<Task, RowTypes<Task>>(Algorithm::scan, task), tuning)) {
      launch_plan(backend, &scan_rows<Task>, *plan, task, kind);
      return true;
    }
  }
  if constexpr (!is_of_indices<typename Task::Source>) {
    if (const auto plan = plan_columns(lines, request_for(Algorithm::scan, task), tuning)) {
      launch_plan(backend, &scan_columns<Task>, *plan, task, kind);
      return true;
    }
  }
  return false;
}

template <class Task>
void scan_lines(const Backend& backend, const Task& task, const Lines& lines, ScanKind kind,
                const Tuning& tuning = {}) {
  if constexpr (has_typed_source<Task>) {
    if (scan_directly(backend, task, lines, kind, tuning)) return;
  }
  launch_plan(backend, &scan_tiles<Task>, plan_tiles(lines, request_for(Algorithm::scan, task), tuning), task,
              kind);
}

}  // namespace treefold::detail::gpu
