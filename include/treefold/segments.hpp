// Reductions and scans of ragged lines: segments, runs of equal keys, and groups of scattered keys.
// They divide the first axis of `values`. Any further axes are features, each a line of its own.
#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include "treefold/core/op.hpp"
#include "treefold/core/view.hpp"
#include "treefold/executor.hpp"
#include "treefold/grouping.hpp"
#include "treefold/options.hpp"
#include "treefold/plan/division.hpp"

namespace treefold {

namespace detail {

void reduce_segments(const char* call, const Executor& executor, const AnyConstView& values,
                     const Division& division, const AnyView& out, Op op,
                     const SegmentReduceOptions& options);
void scan_segments(const char* call, const Executor& executor, const AnyConstView& values,
                   const Division& division, const AnyView& out, Op op, const SegmentScanOptions& options);

// Calls `queue` with room for the number of runs on the executor's device, waits, and returns it.
std::int64_t fetch_run_count(const Executor& executor, const std::function<void(const AnyView&)>& queue);

template <class T>
concept KeysOrGrouping = Viewable<T> || std::is_same_v<std::remove_cvref_t<T>, Grouping>;

template <class Keys>
Division scattered_by(Keys& keys, bool drop_out_of_range) {
  if constexpr (Viewable<Keys>) {
    return ByKeys{treefold::view(keys), drop_out_of_range};
  } else {
    return ByGrouping{&keys};
  }
}

}  // namespace detail

// out[s] is the reduction of values[offsets[s]] up to values[offsets[s + 1] - 1].
template <Viewable Values, Viewable Offsets, Viewable Out>
void segment_reduce(const Executor& executor, Values&& values, Offsets&& offsets, Out&& out, Op op,
                    const SegmentReduceOptions& options = {}) {
  detail::reduce_segments("segment_reduce", executor, treefold::view(values),
                          detail::ByOffsets{treefold::view(offsets)}, treefold::view(std::forward<Out>(out)),
                          op, options);
}

// `out` has the shape of `values`, and may be `values` itself. What lies outside every segment is not
// written.
template <Viewable Values, Viewable Offsets, Viewable Out>
void segment_scan(const Executor& executor, Values&& values, Offsets&& offsets, Out&& out, Op op,
                  const SegmentScanOptions& options = {}) {
  detail::scan_segments("segment_scan", executor, treefold::view(values),
                        detail::ByOffsets{treefold::view(offsets)}, treefold::view(std::forward<Out>(out)),
                        op, options);
}

// Writes the key and the result of each run, and their number to `run_count`, one int64 on the executor's
// device. `out_keys` and `out` need room for them all, and the rest is not written.
template <Viewable Keys, Viewable Values, Viewable OutKeys, Viewable Out, Viewable Count>
void reduce_by_key(const Executor& executor, Keys&& keys, Values&& values, OutKeys&& out_keys, Out&& out,
                   Count&& run_count, Op op, const SegmentReduceOptions& options = {}) {
  const detail::ByRuns runs = {treefold::view(keys), treefold::view(std::forward<OutKeys>(out_keys)),
                               treefold::view(std::forward<Count>(run_count))};
  detail::reduce_segments("reduce_by_key", executor, treefold::view(values), runs,
                          treefold::view(std::forward<Out>(out)), op, options);
}

// The same, but waits, and returns the number of runs.
template <Viewable Keys, Viewable Values, Viewable OutKeys, Viewable Out>
std::int64_t reduce_by_key(const Executor& executor, Keys&& keys, Values&& values, OutKeys&& out_keys,
                           Out&& out, Op op, const SegmentReduceOptions& options = {}) {
  return detail::fetch_run_count(executor, [&](const AnyView& run_count) {
    treefold::reduce_by_key(executor, keys, values, std::forward<OutKeys>(out_keys), std::forward<Out>(out),
                            run_count, op, options);
  });
}

// As `segment_scan`, with a segment for each run.
template <Viewable Keys, Viewable Values, Viewable Out>
void scan_by_key(const Executor& executor, Keys&& keys, Values&& values, Out&& out, Op op,
                 const SegmentScanOptions& options = {}) {
  detail::scan_segments("scan_by_key", executor, treefold::view(values), detail::ByRuns{treefold::view(keys)},
                        treefold::view(std::forward<Out>(out)), op, options);
}

// out[g] is the reduction of the values whose key is g, in their order. `keys` may be a Grouping.
template <Viewable Values, detail::KeysOrGrouping Keys, Viewable Out>
void scatter_reduce(const Executor& executor, Values&& values, Keys&& keys, Out&& out, Op op,
                    const ScatterOptions& options = {}) {
  detail::reduce_segments("scatter_reduce", executor, treefold::view(values),
                          detail::scattered_by(keys, options.drop_out_of_range),
                          treefold::view(std::forward<Out>(out)), op,
                          {options.initial, options.fill, options.skip_nan, options.ddof});
}

}  // namespace treefold
