// Runs the hash operator through a back end's templates, which no run-time-typed entry point reaches.
#pragma once

#include <optional>

#include "support/hash_operator.hpp"

namespace treefold::test {

// Scans, or with no kind reduces. On OpenCL the task's totals are bare hashes.
void launch_hash(const Executor& executor, const HashTask& task, const detail::Lines& lines,
                 std::optional<detail::ScanKind> kind);

}  // namespace treefold::test
