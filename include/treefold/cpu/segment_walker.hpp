// One thread's work on segments. Short ones go in batches, which are read and written in one go. A long one,
// or one whose features fill vectors, is walked like any other panel.
#pragma once

#include "treefold/cpu/batch.hpp"
#include "treefold/cpu/segment_source.hpp"
#include "treefold/cpu/walker.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

template <class Operator, class Sink>
class SegmentWalker {
 public:
  using LineTask = Task<Operator, ErasedSource, Sink>;
  using Value = typename Operator::Value;
  using Accumulator = typename Operator::Accumulator;
  using Output = typename Operator::Output;

  SegmentWalker(const LineTask& task, const ErasedSegmentSource& source, const SegmentPlan& plan,
                Algorithm algorithm)
      : task_(task),
        source_(source),
        plan_(plan),
        features_(plan.segments.features),
        along_(plan.lines.along[0].step),
        walker_(task_, plan.lines, plan.walk, algorithm),
        values_(plan.batch_elements),
        scratch_(plan.batch_elements),
        results_(std::max<std::int64_t>(plan.batch_elements, segments_per_batch)) {}

  // In both, a batch of more than `plan.batch_elements` must be a single segment.
  void reduce(const Batch& batch, const Fill<Sink>& fill) {
    if (batch.elements() > plan_.batch_elements || plan_.batch_elements == 0) {
      for (std::int64_t k = 0; k < batch.count; ++k)
        reduce_alone({batch.first + k, 1, batch.bounds + k}, fill);
      return;
    }
    Offsets place = plan_.place_of(batch);
    for (std::int64_t feature = 0; feature < features_.extent; ++feature, place = place + features_.step) {
      if (source_.reduce_batch != nullptr) {
        source_.reduce_batch(source_.lines.source, batch, totals_.data());
      } else {
        reduce_batch(task_.op, task_.outside, batch, read(batch, place), totals_.data(), scratch_.data());
      }
      write_totals(batch, place);
      for (std::int64_t k = 0; fill.given && k < batch.count; ++k) {
        if (batch.length(k) == 0) fill.store(task_.sink, place.out + k * plan_.segments.next.out);
      }
    }
  }

  void scan(const Batch& batch, ScanKind kind) {
    if (batch.elements() == 0) return;
    if (batch.elements() > plan_.batch_elements)
      return for_each_panel(batch, [&] { walker_.scan({0, batch.elements()}, kind); });
    const Outside<Accumulator>& outside = task_.outside;
    const Earlier<Accumulator> earlier = {
        {&outside.start, 1}, outside.has_initial ? 1 : 0, 0, kind, outside.start};
    Offsets place = plan_.place_of(batch);
    for (std::int64_t feature = 0; feature < features_.extent; ++feature, place = place + features_.step) {
      write(place, {batch.elements(), along_}, [&](Output* results) {
        scan_batch(task_.op, earlier, batch, plan_.segments.reversed, read(batch, place), results,
                   scratch_.data());
      });
    }
  }

 private:
  void reduce_alone(const Batch& segment, const Fill<Sink>& fill) {
    if (segment.elements() == 0 && fill.given) {
      for (std::int64_t feature = 0; feature < features_.extent; ++feature)
        fill.store(task_.sink, plan_.place_of(segment).out + feature * features_.step.out);
      return;
    }
    task_.outside.average.length = segment.elements();
    for_each_panel(segment, [&] {
      walker_.reduce({0, segment.elements()});
      walker_.write_results();
    });
  }

  template <class Walk>
  void for_each_panel(const Batch& segment, const Walk& walk) {
    const Offsets place = plan_.place_of(segment);
    for (std::int64_t first = 0; first < features_.extent; first += plan_.walk.width) {
      walker_.begin({place + features_.step * first, std::min(plan_.walk.width, features_.extent - first)});
      walk();
    }
  }

  const Value* read(const Batch& batch, const Offsets& place) {
    if (batch.elements() == 0) return nullptr;
    if (task_.source.array != nullptr && along_.in == 1)
      return static_cast<const Value*>(task_.source.array) + place.in;
    source_.gather_batch(source_.lines.source, {place, {1, {}}, {batch.elements(), along_}}, batch,
                         values_.data());
    return values_.data();
  }

  // Calls `make(results)` with contiguous room, which is in the output itself if possible.
  template <class Make>
  TREEFOLD_HOST_INLINE void write(const Offsets& place, const Axis& axis, const Make& make) {
    Output* const array = axis.step.out == 1 ? array_to_write<Output>(task_.sink) : nullptr;
    make(array != nullptr ? array + place.out : results_.data());
    if (array == nullptr) scatter(task_.sink, Patch{place, {1, {}}, axis}, results_.data());
  }

  void write_totals(const Batch& batch, const Offsets& place) {
    const Offsets next = plan_.segments.next;
    const Accumulator* totals = totals_.data();
    if constexpr (can_average<LineTask>) {
      if (Average average = task_.outside.average; average.how != Averaging::none) {
        for (std::int64_t k = 0; k < batch.count; ++k) {
          average.length = batch.length(k);
          store_average(task_.sink, place.out + k * next.out, totals[k], average);
        }
        return;
      }
    }
    write(place, {batch.count, next},
          [&](Output* results) { finish_row(task_.op, totals, results, batch.count); });
  }

  LineTask task_;  // a copy, since each segment's average has a length of its own
  const ErasedSegmentSource& source_;
  const SegmentPlan& plan_;
  Axis features_;
  Offsets along_;
  Walker<LineTask> walker_;
  Scratch<Value> values_;
  Scratch<Accumulator> scratch_;
  Scratch<Accumulator> totals_{segments_per_batch};
  Scratch<Output> results_;
};

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
