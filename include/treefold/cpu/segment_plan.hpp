// How the CPU shares out ragged lines. Threads take ranges of segments that hold equal work, and leave any
// giant segment for all of them to share afterwards.
#pragma once

#include <cstdint>

#include "treefold/cpu/plan.hpp"
#include "treefold/cpu/tile.hpp"
#include "treefold/plan/segments.hpp"

namespace treefold::detail::cpu {

// Throws the first fault among the offsets, unless they are trusted.
void check_offsets(const Segments& segments, int threads, const Tuning& tuning = {});

// Throws for the first column that is out of range, of which there must be one.
[[noreturn]] void throw_column_fault(const Segments& segments);

// Neighbouring segments. Segment `first + k` holds the elements from bounds[k] up to bounds[k + 1].
struct Batch {
  std::int64_t first;
  std::int64_t count;
  const std::int64_t* bounds;

  [[nodiscard]] std::int64_t elements() const { return bounds[count] - bounds[0]; }
  [[nodiscard]] std::int64_t length(std::int64_t k) const { return bounds[k + 1] - bounds[k]; }
};

// The source of some segments. A patch of `lines` lies within one of them.
struct ErasedSegmentSource {
  ErasedSource lines;
  // The patch is one feature of the whole batch.
  void (*gather_batch)(const void* source, const Patch& patch, const Batch& batch, void* values);
  // If not null, it takes the place of that, and gives each segment's total by itself.
  void (*reduce_batch)(const void* source, const Batch& batch, void* totals) = nullptr;
};

struct SegmentPlan {
  // The offsets must be sound.
  SegmentPlan(const Segments& to_share, const Workload& workload, const Tuning& tuning);

  // Item i is the segments from first_segment(i) up to first_segment(i + 1).
  [[nodiscard]] std::int64_t first_segment(std::int64_t item) const;

  // Where a batch's first feature starts, which in a reverse scan is at its last element. If the elements
  // are read through `order` or `columns`, `per_line` is the element's number, and `in` is where it would lie
  // with no `order`.
  [[nodiscard]] Offsets place_of(const Batch& batch) const {
    return segments.origin + segments.next * batch.first +
           lines.along[0].step * (segments.reversed ? 1 - batch.bounds[batch.count] : batch.bounds[0]);
  }

  // One segment as a call of its own.
  [[nodiscard]] Lines lines_of(std::int64_t segment) const;

  const Segments& segments;
  std::int64_t count;  // the true one
  Lines lines;         // of a segment that held every element
  Plan walk;           // for one thread to walk any segment
  int threads = 1;
  std::int64_t items = 1;
  std::int64_t batch_elements;       // the most in a batch, or 0 if the features fill vectors without one
  std::int64_t longest = INT64_MAX;  // any longer segment is a giant
  std::int64_t most_giants = 0;
};

}  // namespace treefold::detail::cpu
