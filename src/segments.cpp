// The entry points for ragged lines with a built-in operator.
#include "treefold/segments.hpp"

#include "backend.hpp"
#include "checks/types.hpp"
#include "two_passes.hpp"

namespace treefold::detail {
namespace {

// The segments with one of their offsets running through a dense array that has an element for each line.
Segments numbered(Segments segments, std::int64_t Offsets::* offset) {
  segments.origin.*offset = 0;
  segments.features.step.*offset = 1;
  segments.next.*offset = segments.features.extent;
  return segments;
}

// A count that skips nothing needs no values, so it reads one over and over.
Segments without_values(Segments segments) {
  segments.order = {};
  segments.along.in = 0;
  segments.features.step.in = 0;
  return segments;
}

}  // namespace

void reduce_segments(Job job, const SegmentCall& call, Values values) {
  const Backend& backend = call.executor.backend();
  // Finding runs writes their keys, so a back end that may refuse the job first gets it with no segments.
  if (backend.space() == Space::opencl && std::holds_alternative<ByRuns>(call.division))
    backend.reduce_segments(job, {.call = call.name, .trusted = true});
  const bool needs_values = job.op != Op::count || job.skip_nan;
  for_segments(call, needs_values ? values : Values::stay, [&](const Segments& segments, const void* in) {
    job.in = in;
    if (takes_two_passes(job.op) && segments.count > 0) {
      return in_two_passes(backend, job, segments.count * segments.features.extent,
                           [&](const Job& pass, std::int64_t Offsets::* means) {
                             backend.reduce_segments(pass, numbered(segments, means));
                           });
    }
    backend.reduce_segments(job, needs_values ? segments : without_values(segments));
  });
}

void scan_segments(Job job, const SegmentCall& call, ScanKind kind) {
  for_segments(call, Values::stay, [&](const Segments& segments, const void* in) {
    job.in = in;
    call.executor.backend().scan_segments(job, segments, kind);
  });
}

void reduce_segments(const char* call, const Executor& executor, const AnyConstView& values,
                     const Division& division, const AnyView& out, Op op,
                     const SegmentReduceOptions& options) {
  const SegmentCall arrays = {
      call,        executor, division, argument_of(call, "values", values), argument_of(call, "out", out),
      std::nullopt};
  Job job = checked_job(call, op, values.dtype, out.dtype, {options.initial, options.skip_nan, options.ddof});
  job.out = first_element(out);
  if (options.fill) job.fill = converted_number(call, "fill", *options.fill, out.dtype);
  reduce_segments(job, arrays, Values::may_move);
}

void scan_segments(const char* call, const Executor& executor, const AnyConstView& values,
                   const Division& division, const AnyView& out, Op op, const SegmentScanOptions& options) {
  const SegmentCall arrays = {call,
                              executor,
                              division,
                              argument_of(call, "values", values),
                              argument_of(call, "out", out),
                              options.reverse ? Direction::backwards : Direction::forwards};
  check_has_scan(call, op);
  Job job = checked_job(call, op, values.dtype, out.dtype, {options.initial, options.skip_nan});
  job.out = first_element(out);
  scan_segments(job, arrays, options.exclusive ? ScanKind::exclusive : ScanKind::inclusive);
}

std::int64_t fetch_run_count(const Executor& executor, const std::function<void(const AnyView&)>& queue) {
  std::int64_t runs = 0;
  fetch_result("reduce_by_key", executor, {}, {}, &runs, sizeof(runs),
               [&](void* room) { queue(view(room, DType::int64, {})); });
  return runs;
}

}  // namespace treefold::detail
