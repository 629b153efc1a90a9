// Plans a call on ragged lines and shares it among threads.
#pragma once

#include "treefold/cpu/run_lines.hpp"
#include "treefold/cpu/segment_walker.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

// A planned call.
template <class Operator, class Sink>
class SegmentedCall {
 public:
  using Worker = SegmentWalker<Operator, Sink>;
  using LineTask = typename Worker::LineTask;

  template <class Source>
  SegmentedCall(const Task<Operator, Source, Sink>& task, const ErasedSegmentSource& source,
                const Segments& segments, Algorithm algorithm, int threads, const Tuning& tuning)
      : task_{task.op, source.lines, task.sink, task.outside},
        source_(source),
        algorithm_(algorithm),
        tuning_(tuning),
        plan_(segments, {algorithm, element_bytes<Operator>, usable_threads(threads)}, tuning) {}

  void reduce(const Fill<Sink>& fill) const {
    share([&](Worker& worker, const Batch& batch) { worker.reduce(batch, fill); },
          [&](const Lines& lines) {
            LineTask task = task_;
            task.outside.average.length = lines.length;
            reduce_lines(task, lines, plan_.threads, tuning_);
          });
  }

  void scan(ScanKind kind) const {
    share([&](Worker& worker, const Batch& batch) { worker.scan(batch, kind); },
          [&](const Lines& lines) { scan_lines(task_, lines, kind, plan_.threads, tuning_); });
  }

 private:
  template <class OnBatch, class OnGiant>
  void share(const OnBatch& on_batch, const OnGiant& on_giant) const {
    Scratch<std::int64_t> storage(plan_.most_giants);
    std::int64_t* const giants = storage.data();
    std::atomic<std::int64_t> giant_count = 0;
    share_out(plan_.items, plan_.threads, [&](WorkQueue& queue) {
      Worker worker(task_, source_, plan_, algorithm_);
      while (const auto item = queue.take()) {
        for_each_batch(*item, [&](const Batch& batch) {
          if (batch.count > 1 || batch.elements() <= plan_.longest) return on_batch(worker, batch);
          giants[giant_count++] = batch.first;
        });
      }
    });
    for (std::int64_t k = 0; k < giant_count; ++k) on_giant(plan_.lines_of(giants[k]));
  }

  // Each batch is as many segments as fit, or one that does not.
  template <class Visit>
  void for_each_batch(std::int64_t item, const Visit& visit) const {
    std::int64_t bounds[segments_per_batch + 1];
    const std::int64_t end = plan_.first_segment(item + 1);
    for (std::int64_t first = plan_.first_segment(item); first < end; first += segments_per_batch) {
      const std::int64_t count = std::min<std::int64_t>(end - first, segments_per_batch);
      widen(plan_.segments.offsets, first, count + 1, bounds);
      for (std::int64_t done = 0; done < count;) {
        const std::int64_t limit = bounds[done] + plan_.batch_elements;
        std::int64_t last = bounds[count] <= limit ? count : done + 1;
        while (last < count && bounds[last + 1] <= limit) ++last;
        visit(Batch{first + done, last - done, bounds + done});
        done = last;
      }
    }
  }

  LineTask task_;
  ErasedSegmentSource source_;
  Algorithm algorithm_;
  Tuning tuning_;
  SegmentPlan plan_;
};

// Writes one result for each feature of each segment, on at most `threads` threads (0 for the default).
// Throws for a fault in the offsets, before it writes anything, or in the columns.
template <class Task>
void reduce_segments(const Task& task, const Segments& segments, const Fill<typename Task::Sink>& fill,
                     int threads, const Tuning& tuning = {}) {
  check_offsets(segments, threads, tuning);
  const SegmentSource<typename Task::Source, typename Task::Operator::Value> source(task.source, segments);
  SegmentedCall<typename Task::Operator, typename Task::Sink>(task, source.erased(), segments,
                                                              Algorithm::reduce, threads, tuning)
      .reduce(fill);
}

// Likewise, with one result for each element. The segments have no `order`.
template <class Task>
void scan_segments(const Task& task, const Segments& segments, ScanKind kind, int threads,
                   const Tuning& tuning = {}) {
  check_offsets(segments, threads, tuning);
  const SegmentSource<typename Task::Source, typename Task::Operator::Value> source(task.source, segments);
  SegmentedCall<typename Task::Operator, typename Task::Sink>(task, source.erased(), segments,
                                                              Algorithm::scan, threads, tuning)
      .scan(kind);
}

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
