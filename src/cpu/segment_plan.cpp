#include "treefold/cpu/segment_plan.hpp"

#include <algorithm>
#include <cmath>

#include "cpu/chunks.hpp"

namespace treefold::detail::cpu {
namespace {

// False only if none of offsets[begin] to offsets[end] is negative or below the one before. It looks at top
// bits alone, which any instruction set can vectorise.
template <class Unsigned>
bool may_fall(const Unsigned* offsets, std::int64_t begin, std::int64_t end) {
  Unsigned bits = offsets[begin];
  for (std::int64_t i = begin; i < end; ++i) bits |= offsets[i + 1] | (offsets[i + 1] - offsets[i]);
  return static_cast<std::make_signed_t<Unsigned>>(bits) < 0;
}

bool may_fall(const IndexArray& offsets, std::int64_t begin, std::int64_t end) {
  if (offsets.step != 1) return true;
  return offsets.is_wide() ? may_fall(static_cast<const std::uint64_t*>(offsets.data), begin, end)
                           : may_fall(static_cast<const std::uint32_t*>(offsets.data), begin, end);
}

Lines lines_of_all(const Segments& segments) {
  const bool indirect = segments.order.data != nullptr || segments.columns.data != nullptr;
  const Offsets step = {segments.along.in, segments.along.out, indirect ? 1 : 0, 0};
  Lines lines = {.across = {},
                 .along = {},
                 .count = segments.features.extent,
                 .length = std::max<std::int64_t>(segments.elements, 1)};
  lines.across.push_back(segments.features);
  lines.along.push_back({lines.length, step * (segments.reversed ? -1 : 1)});
  return lines;
}

}  // namespace

void check_offsets(const Segments& segments, int threads, const Tuning& tuning) {
  if (segments.trusted) return;
  const IndexArray& offsets = segments.offsets;
  const std::int64_t count = segments.true_count();
  std::atomic<bool> suspect = !is_below(offsets[count], segments.elements + 1);
  Chunks(count, threads, tuning).for_each([&](int /*chunk*/, std::int64_t begin, std::int64_t end) {
    if (may_fall(offsets, begin, end)) suspect = true;
  });
  if (!suspect) return;
  for (std::int64_t i = 0, previous = 0; i <= count; previous = offsets[i++]) {
    const Fault fault =
        offset_fault(segments.call, offsets.dtype, i, offsets[i], previous, segments.elements);
    if (fault.kind != FaultKind::none) throw_fault(fault);
  }
}

void throw_column_fault(const Segments& segments) {
  std::int64_t element = segments.offsets[0];
  while (is_below(segments.columns[element], segments.column_count)) ++element;
  throw_fault(segments.column_fault(element));
}

SegmentPlan::SegmentPlan(const Segments& to_share, const Workload& workload, const Tuning& tuning)
    : segments(to_share),
      count(segments.true_count()),
      lines(lines_of_all(segments)),
      walk(make_plan(lines, {workload.algorithm, workload.element_bytes, 1}, tuning)),
      batch_elements(walk.strategy == Strategy::rows ? 0 : tuning.batch_bytes / workload.element_bytes) {
  // As doubles, since broadcast arrays can make the products overflow.
  const std::int64_t elements = segments.offsets.natural(count) - segments.offsets.natural(0);
  const auto weight = static_cast<double>(elements + count * elements_per_segment);
  const double worth_waking =
      static_cast<double>(tuning.elements_per_thread) / static_cast<double>(lines.count);
  threads = static_cast<int>(std::clamp<double>(weight / worth_waking, 1, workload.threads));
  if (threads == 1) return;
  items = threads * tuning.items_per_thread;
  // The giants go one after another, and each wakes the threads. The root keeps the cost of that below the
  // wait for one thread to finish a segment that just falls short.
  longest = static_cast<std::int64_t>(
      std::max(weight / static_cast<double>(items), std::sqrt(weight * worth_waking)));
  most_giants = elements / (longest + 1);
}

std::int64_t SegmentPlan::first_segment(std::int64_t item) const {
  if (item == 0 || item == items) return item == 0 ? 0 : count;
  const auto weight_before = [&](std::int64_t segment) {
    return segments.offsets.natural(segment) - segments.offsets.natural(0) + segment * elements_per_segment;
  };
  const std::int64_t wanted = weight_before(count) / items * item;
  std::int64_t low = 0;
  for (std::int64_t high = count; low < high;) {
    const std::int64_t middle = low + (high - low) / 2;
    if (weight_before(middle) < wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

Lines SegmentPlan::lines_of(std::int64_t segment) const {
  const std::int64_t bounds[] = {segments.offsets.natural(segment), segments.offsets.natural(segment + 1)};
  Lines own = lines;
  own.origin = place_of({segment, 1, bounds});
  own.length = own.along[0].extent = bounds[1] - bounds[0];
  return own;
}

}  // namespace treefold::detail::cpu
