// The hash operator's kernels, tiled as the test chooses.
#pragma once

#include "support/hash_operator.hpp"
#include "treefold/plan/gpu_tuning.hpp"

namespace treefold::test {

// The hash with zero, which is never sealed, as its neutral element. Its accumulator is then as small as its
// values, as a sum's is, so it reaches the kernels that scan rows.
struct CompactHash : Hash {
  TREEFOLD_INLINE std::uint64_t operator()(std::uint64_t earlier, std::uint64_t later) const {
    return earlier == 0 || later == 0 ? earlier | later : Hash::operator()(earlier, later);
  }
  TREEFOLD_INLINE static std::uint64_t neutral() { return 0; }
};

using CompactHashTask = detail::Task<CompactHash, detail::Load<std::uint64_t>, detail::Store<std::uint64_t>>;

// Scans, or with no kind reduces.
void run_tuned(const Executor& executor, const CompactHashTask& task, const detail::Lines& lines,
               std::optional<detail::ScanKind> kind, const detail::gpu::Tuning& tuning);

}  // namespace treefold::test
