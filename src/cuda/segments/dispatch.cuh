// The built-in operators' kernels for segments. One serves every pair of types, since it copies an array that
// needs no conversion as it is.
#pragma once

#include "cuda/dispatch.hpp"
#include "treefold/cuda/segments.cuh"

namespace treefold::detail::gpu {

template <Family family>
void reduce_builtin_segments(const Backend& backend, const Job& job, const Segments& segments) {
  visit_task<family>(job,
                     [&](const auto& task) { reduce_segments(backend, task, segments, fill_of(job, task)); });
}

template <Family family>
void scan_builtin_segments(const Backend& backend, const Job& job, const Segments& segments, ScanKind kind) {
  visit_task<family>(job, [&](const auto& task) { scan_segments(backend, task, segments, kind); });
}

}  // namespace treefold::detail::gpu
