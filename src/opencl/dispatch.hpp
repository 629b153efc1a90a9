// The back end's work, as its functions of the same names.
#pragma once

#include <optional>

#include "backend.hpp"
#include "opencl/setting.hpp"

namespace treefold::detail::opencl {

// Both scan if there is a kind, and otherwise reduce.
void run_lines(const Setting& setting, const Job& job, const Lines& lines, std::optional<ScanKind> kind);
void run_segments(const Setting& setting, const Job& job, const Segments& segments,
                  std::optional<ScanKind> kind);

void axpby(const Setting& setting, const Axpby& call);
// `backend` is for their temporary arrays.
void find_runs(const Setting& setting, const Backend& backend, const RunSearch& search);
void sort_keys(const Setting& setting, const Backend& backend, const KeySort& sort);

// An executor with a tuning of the caller's choice, for tests and benchmarks.
OpenClExecutor executor_with(Setting setting);
const Setting& setting_of(const Executor& executor);

}  // namespace treefold::detail::opencl
