// The calls of segments.hpp with your own operators and types, which custom.hpp describes.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "treefold/custom/segments.hpp"
#include "treefold/segments.hpp"

namespace treefold {
inline namespace TREEFOLD_CALLER {

template <std::derived_from<Executor> AnyExecutor, Viewable Values, Viewable Offsets, detail::TypedArray Out,
          detail::Custom Operator, class T = detail::ElementOf<Out>,
          class = detail::HostProbe<AnyExecutor, T, Operator>>
void segment_reduce(const AnyExecutor& executor, Values&& values, Offsets&& offsets, Out&& out, Operator op,
                    const CustomSegmentReduceOptions<std::type_identity_t<T>>& options = {}) {
  detail::run_on_segments(
      detail::ReducingSegments<T>{"segment_reduce", detail::ByOffsets{treefold::view(offsets)}, options},
      executor, values, treefold::view(std::forward<Out>(out)), op);
}

template <std::derived_from<Executor> AnyExecutor, Viewable Values, Viewable Offsets, detail::TypedArray Out,
          detail::Custom Operator, class T = detail::ElementOf<Out>,
          class = detail::HostProbe<AnyExecutor, T, Operator>>
void segment_scan(const AnyExecutor& executor, Values&& values, Offsets&& offsets, Out&& out, Operator op,
                  const CustomSegmentScanOptions<std::type_identity_t<T>>& options = {}) {
  detail::run_on_segments(
      detail::ScanningSegments<T>{"segment_scan", detail::ByOffsets{treefold::view(offsets)}, options},
      executor, values, treefold::view(std::forward<Out>(out)), op);
}

template <std::derived_from<Executor> AnyExecutor, Viewable Keys, Viewable Values, Viewable OutKeys,
          detail::TypedArray Out, Viewable Count, detail::Custom Operator, class T = detail::ElementOf<Out>,
          class = detail::HostProbe<AnyExecutor, T, Operator>>
void reduce_by_key(const AnyExecutor& executor, Keys&& keys, Values&& values, OutKeys&& out_keys, Out&& out,
                   Count&& run_count, Operator op,
                   const CustomSegmentReduceOptions<std::type_identity_t<T>>& options = {}) {
  const detail::ByRuns runs = {treefold::view(keys), treefold::view(std::forward<OutKeys>(out_keys)),
                               treefold::view(std::forward<Count>(run_count))};
  detail::run_on_segments(detail::ReducingSegments<T>{"reduce_by_key", runs, options}, executor, values,
                          treefold::view(std::forward<Out>(out)), op);
}

template <std::derived_from<Executor> AnyExecutor, Viewable Keys, Viewable Values, Viewable OutKeys,
          detail::TypedArray Out, detail::Custom Operator, class T = detail::ElementOf<Out>,
          class = detail::HostProbe<AnyExecutor, T, Operator>>
  requires(!Viewable<Operator>)
std::int64_t reduce_by_key(const AnyExecutor& executor, Keys&& keys, Values&& values, OutKeys&& out_keys,
                           Out&& out, Operator op,
                           const CustomSegmentReduceOptions<std::type_identity_t<T>>& options = {}) {
  return detail::fetch_run_count(executor, [&](const AnyView& run_count) {
    treefold::reduce_by_key(executor, keys, values, std::forward<OutKeys>(out_keys), std::forward<Out>(out),
                            run_count, op, options);
  });
}

template <std::derived_from<Executor> AnyExecutor, Viewable Keys, Viewable Values, detail::TypedArray Out,
          detail::Custom Operator, class T = detail::ElementOf<Out>,
          class = detail::HostProbe<AnyExecutor, T, Operator>>
void scan_by_key(const AnyExecutor& executor, Keys&& keys, Values&& values, Out&& out, Operator op,
                 const CustomSegmentScanOptions<std::type_identity_t<T>>& options = {}) {
  detail::run_on_segments(
      detail::ScanningSegments<T>{"scan_by_key", detail::ByRuns{treefold::view(keys)}, options}, executor,
      values, treefold::view(std::forward<Out>(out)), op);
}

template <std::derived_from<Executor> AnyExecutor, Viewable Values, detail::KeysOrGrouping Keys,
          detail::TypedArray Out, detail::Custom Operator, class T = detail::ElementOf<Out>,
          class = detail::HostProbe<AnyExecutor, T, Operator>>
void scatter_reduce(const AnyExecutor& executor, Values&& values, Keys&& keys, Out&& out, Operator op,
                    const CustomScatterOptions<std::type_identity_t<T>>& options = {}) {
  detail::run_on_segments(detail::ReducingSegments<T>{"scatter_reduce",
                                                      detail::scattered_by(keys, options.drop_out_of_range),
                                                      {options.initial, options.fill}},
                          executor, values, treefold::view(std::forward<Out>(out)), op);
}

}  // namespace TREEFOLD_CALLER
}  // namespace treefold
