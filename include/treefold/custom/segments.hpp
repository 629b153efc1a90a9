// What `run_custom` needs to know of a call on ragged lines. These stand where Reducing and Scanning do.
#pragma once

#include <string_view>
#include <variant>

#include "treefold/core/fill.hpp"
#include "treefold/custom/run.hpp"
#include "treefold/plan/division.hpp"
#ifdef __CUDACC__
#include "treefold/cuda/segments.cuh"
#endif

namespace treefold::detail {

inline SegmentCall segment_call(const char* name, const Call& call, const Division& division,
                                std::optional<Direction> scan) {
  SegmentCall arrays = {name, call.executor, division, call.in, call.out, scan};
  arrays.values.name = "values";
  return arrays;
}

inline namespace TREEFOLD_CALLER {

template <class T>
struct ReducingSegments {
  static constexpr bool scans = false;
  const char* name;
  const Division& division;
  const CustomSegmentReduceOptions<T>& options;

  [[nodiscard]] SegmentCall lines(const Call& call, LineOrder /*order*/,
                                  std::string_view lacking_identity) const {
    // The host cannot know that no segment is empty, but no run is.
    if (!lacking_identity.empty() && !options.fill && !std::holds_alternative<ByRuns>(division))
      fail(ErrorKind::value, name,
           ": a line may be empty, so it needs fill, an initial value, or an operator with identity()");
    return segment_call(name, call, division, std::nullopt);
  }

  void run(const Executor& /*executor*/, const Job& job, const SegmentCall& call) const {
    reduce_segments(job, call, Values::stay);
  }

  template <class Side, class Task>
  void run(Side /*side*/, const Executor& executor, const Task& task, const SegmentCall& call) const {
    Fill<typename Task::Sink> fill;
    if (options.fill) fill = {true, detail::hold<T>(*options.fill)};
    for_segments(call, Values::stay, [&](const Segments& segments, const void* /*values*/) {
      if constexpr (std::is_same_v<Side, OnHost>) {
        cpu::reduce_segments(task, segments, fill, cpu::thread_limit(executor));
      } else {
#ifdef __CUDACC__
        gpu::reduce_segments(executor.backend(), task, segments, fill);
#endif
      }
    });
  }
};

template <class T>
struct ScanningSegments {
  static constexpr bool scans = true;
  const char* name;
  const Division& division;
  const CustomSegmentScanOptions<T>& options;

  [[nodiscard]] SegmentCall lines(const Call& call, LineOrder /*order*/,
                                  std::string_view /*lacking_identity*/) const {
    return segment_call(name, call, division, options.reverse ? Direction::backwards : Direction::forwards);
  }

  [[nodiscard]] ScanKind kind() const {
    return options.exclusive ? ScanKind::exclusive : ScanKind::inclusive;
  }

  void run(const Executor& /*executor*/, const Job& job, const SegmentCall& call) const {
    scan_segments(job, call, kind());
  }

  template <class Side, class Task>
  void run(Side /*side*/, const Executor& executor, const Task& task, const SegmentCall& call) const {
    for_segments(call, Values::stay, [&](const Segments& segments, const void* /*values*/) {
      if constexpr (std::is_same_v<Side, OnHost>) {
        cpu::scan_segments(task, segments, kind(), cpu::thread_limit(executor));
      } else {
#ifdef __CUDACC__
        gpu::scan_segments(executor.backend(), task, segments, kind());
#endif
      }
    });
  }
};

template <class How, class AnyExecutor, class Input, class T, class Operator>
void run_on_segments(const How& how, const AnyExecutor& executor, Input& values, const View<T>& out,
                     const Operator& op) {
  detail::checked_run(how.name, how, executor, values, out, Unchanged{}, op);
}

}  // namespace TREEFOLD_CALLER
}  // namespace treefold::detail
