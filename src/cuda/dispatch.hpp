// The kernels, as the back end calls them. Each family of operators is instantiated in files of its own.
#pragma once

#include "builtin.hpp"
#include "treefold/plan/gpu_tuning.hpp"

namespace treefold::detail::gpu {

template <Family family>
void reduce_builtin(const Backend& backend, const Job& job, const Lines& lines);

template <Family family>
void scan_builtin(const Backend& backend, const Job& job, const Lines& lines, ScanKind kind);

template <Family family>
void reduce_builtin_segments(const Backend& backend, const Job& job, const Segments& segments);

template <Family family>
void scan_builtin_segments(const Backend& backend, const Job& job, const Segments& segments, ScanKind kind);

// Returns false, having done nothing, unless the job is a floating-point sum whose lines run across memory.
bool sum_across_memory(const Backend& backend, const Job& job, const Lines& lines, const Tuning& tuning = {});

// As the back end's own functions.
void axpby(const Backend& backend, const Axpby& call);
void find_runs(const Backend& backend, const RunSearch& search);
void sort_keys(const Backend& backend, const KeySort& sort);
Schedule keep_windows(const Backend& backend, const Segments& segments, DType working, const Keep& keep);
Presort plan_presort(const Backend& backend, const KeySort& sort, const Keep& keep,
                     const Tuning& tuning = {});
void presort(const Backend& backend, const Presort& presort, const PresortArrays& arrays);

// Queues a check, for offsets that no kernel is to take as segments.
void check_offsets(const Backend& backend, const Segments& segments);

}  // namespace treefold::detail::gpu
