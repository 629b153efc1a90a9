// Checks a call on ragged lines, and turns its offsets or keys into segments.
#include "treefold/plan/division.hpp"

#include <algorithm>

#include "checks/overlap.hpp"
#include "checks/views.hpp"
#include "temporary.hpp"
#include "treefold/core/message.hpp"

namespace treefold::detail {
namespace {

class Divider {
 public:
  Divider(const SegmentCall& call, Values values, const RunSegments& run)
      : call_(call), backend_(call.executor.backend()), may_move_(values == Values::may_move), run_(run) {
    check_values_and_out();
    segments_.call = call.name;
    segments_.elements = call.values.shape[0];
    segments_.reversed = call.scan == Direction::backwards;
    segments_.along.in = step_along(call.values.shape, call.values.strides, 0);
    (call.scan ? segments_.along : segments_.next).out = step_along(call.out.shape, call.out.strides, 0);
    Axes features;
    for (int axis = 1; axis < call.values.shape.size(); ++axis) {
      features.push_back(
          {call.values.shape[axis],
           {segments_.elements == 0 ? 0 : step_along(call.values.shape, call.values.strides, axis),
            results() == 0 ? 0 : step_along(call.out.shape, call.out.strides, axis), 0, 0}});
    }
    features_ = plan_lines(features, {}, {}, LineOrder::fixed);
  }

  void operator()(const ByOffsets& by) {
    const Argument offsets = argument_of(call_.name, "offsets", by.offsets);
    check_vector(call_.name, offsets, backend_, call_.scan ? -1 : results() + 1,
                 "one more than out has results");
    if (offsets.shape[0] == 0)
      fail(ErrorKind::shape, call_.name, ": offsets is empty, but needs one more than there are segments");
    check_overlap(call_.name, offsets, call_.out, InPlace::refused);
    segments_.offsets = checked_indices(call_.name, "offsets", by.offsets, IndexKind::position);
    segments_.count = offsets.shape[0] - 1;
    run(call_.values.first);
  }

  void operator()(const ByRuns& by) {
    RunSearch search = {call_.name,
                        checked_keys(by.keys),
                        segments_.elements,
                        std::min(results(), segments_.elements),
                        {},
                        {},
                        nullptr};
    if (by.out_keys && by.run_count) {
      check_run_outputs(by.keys, *by.out_keys, *by.run_count);
      search.run_keys = {first_element(*by.out_keys), by.keys.dtype,
                         step_along(by.out_keys->shape, by.out_keys->strides, 0)};
      search.count = static_cast<std::int64_t*>(first_element(*by.run_count));
    }
    const DType type = index_type_for(search.elements);
    with_temporaries(backend_, {{search.room + 1, size_of(type)}, {1, sizeof(std::int64_t)}},
                     [&](const auto& arrays) {
                       search.offsets = {arrays[0], type};
                       if (search.count == nullptr) search.count = static_cast<std::int64_t*>(arrays[1]);
                       backend_.find_runs(search);
                       trust(readable(search.offsets), search.room);
                       segments_.count_at = search.count;
                       run(call_.values.first);
                     });
  }

  void operator()(const ByKeys& by) {
    const DType type = index_type_for(std::max(segments_.elements, results()));
    KeySort sort = {call_.name,
                    checked_keys(by.keys),
                    segments_.elements,
                    results(),
                    by.drop_out_of_range ? FaultKind::none : FaultKind::key,
                    {},
                    {}};
    const bool moves = may_move_ && features_.count == 1 && segments_.along.in == 1 &&
                       call_.values.element_bytes == 4 && type == DType::int32;
    if (moves) sort.carried = call_.values.first;
    with_temporaries(backend_, {{sort.groups + 1, size_of(type)}, {sort.elements, size_of(type)}},
                     [&](const auto& arrays) {
                       sort.offsets = {arrays[0], type};
                       sort.order = {arrays[1], type};
                       backend_.sort_keys(sort);
                       trust(readable(sort.offsets), sort.groups);
                       if (!moves) segments_.order = readable(sort.order);
                       run(moves ? sort.order.data : call_.values.first);
                     });
  }

  void operator()(const ByGrouping& by) {
    const Grouping& grouping = *by.grouping;
    if (grouping.size() != segments_.elements || grouping.num_groups() != results()) {
      fail(ErrorKind::shape, call_.name, ": the grouping has ", grouping.size(), " keys and ",
           grouping.num_groups(), " groups, but values has shape ", call_.values.shape, " and out has shape ",
           call_.out.shape);
    }
    check_argument(call_.name, argument_of(call_.name, "the grouping", grouping.offsets().view()), backend_);
    trust({grouping.offsets().data(), grouping.offsets().dtype()}, results());
    if (const Presort& presort = presort_of(grouping); gains_by(presort)) return run_presorted(presort);
    segments_.order = {grouping.order().data(), grouping.order().dtype()};
    run(call_.values.first);
  }

 private:
  [[nodiscard]] std::int64_t results() const { return call_.out.shape[0]; }

  void check_values_and_out() const {
    const auto& [name, executor, division, values, out, scan] = call_;
    check_argument(name, values, backend_);
    check_argument(name, out, backend_);
    if (values.shape.empty())
      fail(ErrorKind::shape, name, ": values has shape (), but needs an axis to divide");
    const int first_shared = scan ? 0 : 1;
    if (out.shape.size() != values.shape.size() ||
        !std::equal(values.shape.begin() + first_shared, values.shape.end(),
                    out.shape.begin() + first_shared)) {
      fail(ErrorKind::shape, name, ": out has shape ", out.shape, ", but needs that of values, ",
           values.shape, scan ? "" : ", with one result in place of each segment of the first axis");
    }
    if (std::max(values.shape[0], out.shape[0]) > max_ragged_extent) {
      fail(ErrorKind::shape, name, ": values has shape ", values.shape, " and out has shape ", out.shape,
           ", but the limit of the first axis is 2^55");
    }
    check_overlap(name, values, out, scan ? InPlace::allowed : InPlace::refused);
  }

  [[nodiscard]] IndexArray checked_keys(const AnyConstView& view) const {
    const Argument keys = argument_of(call_.name, "keys", view);
    check_vector(call_.name, keys, backend_, segments_.elements, "one for each value");
    check_overlap(call_.name, keys, call_.out, InPlace::refused);
    return checked_indices(call_.name, "keys", view, IndexKind::key);
  }

  void check_run_outputs(const AnyConstView& keys, const AnyView& out_keys, const AnyView& run_count) const {
    const char* name = call_.name;
    const Argument arrays[] = {call_.values, argument_of(name, "keys", keys), call_.out,
                               argument_of(name, "out_keys", out_keys),
                               argument_of(name, "run_count", run_count)};
    check_vector(name, arrays[3], backend_, results(), "one for each result in out");
    check_argument(name, arrays[4], backend_);
    if (out_keys.dtype != keys.dtype)
      fail(ErrorKind::type, name, ": out_keys is ", out_keys.dtype, ", but needs the type of keys, ",
           keys.dtype);
    if (run_count.dtype != DType::int64)
      fail(ErrorKind::type, name, ": run_count is ", run_count.dtype, ", but must be int64");
    if (element_count(run_count.shape) != 1)
      fail(ErrorKind::shape, name, ": run_count has shape ", run_count.shape, ", but must be one number");
    for (int written = 3; written < 5; ++written) {
      for (int other = 0; other < written; ++other)
        check_overlap(name, arrays[other], arrays[written], InPlace::refused);
    }
  }

  void trust(const IndexArray& offsets, std::int64_t segment_count) {
    segments_.offsets = offsets;
    segments_.count = segment_count;
    segments_.trusted = true;
  }

  [[nodiscard]] bool gains_by(const Presort& presort) const {
    const auto bytes = static_cast<std::int64_t>(call_.values.element_bytes);
    return presort.places > 0 && may_move_ && features_.count == 1 && segments_.along.in != 0 &&
           bytes <= most_presorted_bytes && segments_.elements * bytes >= presort.least_bytes &&
           reinterpret_cast<std::uintptr_t>(call_.values.first) % bytes == 0;
  }

  void run_presorted(const Presort& presort) {
    const auto bytes = static_cast<int>(call_.values.element_bytes);
    backend_.with_temporary(presort.places * bytes, [&](void* copy) {
      backend_.presort(presort, {call_.values.first, segments_.elements, segments_.along.in, bytes, copy});
      segments_.order = presort.order;
      segments_.along.in = 1;
      run(copy);
    });
  }

  // A back end takes one axis of features, so any others are a loop here.
  void run(const void* values) {
    segments_.features = features_.across.back();
    for (std::int64_t line = 0; line < features_.count; line += segments_.features.extent) {
      segments_.origin = features_.origin + locate(features_.across, line);
      run_(segments_, values);
    }
  }

  const SegmentCall& call_;
  const Backend& backend_;
  bool may_move_;
  const RunSegments& run_;
  Segments segments_;
  Lines features_;
};

}  // namespace

void for_segments(const SegmentCall& call, Values values, const RunSegments& run) {
  std::visit(Divider(call, values, run), call.division);
}

}  // namespace treefold::detail
