// The CPU back end's entry points.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "treefold/core/access.hpp"
#include "treefold/cpu/float_mode.hpp"
#include "treefold/plan/lines.hpp"
#include "treefold/plan/task.hpp"

namespace treefold::detail::cpu {

// The totals of the aligned blocks of the elements so far, one for each set bit of their count.
template <class Task>
class Totals {
 public:
  using Accumulator = typename Task::Accumulator;
  Totals(const Task& task, Offsets line) : task_(task), line_(line) {}

  void push(Offsets place) {
    Accumulator total{};
    with_type(task_.source, [&](const auto& source) {
      total = task_.op.enter(source(place.in), static_cast<std::int64_t>(task_.outside.offset + count_));
    });
    for (int merges = std::countr_one(count_++); merges > 0; --merges)
      total = task_.op(blocks_[--depth_], total);
    blocks_[depth_++] = total;
  }

  void store(Offsets place) const {
    const auto& outside = task_.outside;
    Accumulator total = outside.start;
    bool any = false;
    const auto prepend = [&](const Accumulator& earlier) {
      total = any ? task_.op(earlier, total) : earlier;
      any = true;
    };
    for (int i = depth_ - 1; i >= 0; --i) prepend(blocks_[i]);
    for (int i = 0; i < std::popcount(outside.offset); ++i) prepend(outside.totals[line_.totals + i]);
    if (outside.has_initial) prepend(outside.start);
    with_type(task_.sink, [&](const auto& sink) { sink(place.out, task_.op.finish(total)); });
  }

 private:
  const Task& task_;
  Offsets line_;
  std::array<Accumulator, 64> blocks_;
  int depth_ = 0;
  std::uint64_t count_ = 0;
};

template <class Task>
void reduce_lines(const Task& task, const Lines& lines, int /*threads*/) {
  const StandardFloatMode mode;
  for (std::int64_t index = 0; index < lines.count; ++index) {
    const Offsets line = lines.origin + locate(lines.across, index);
    Totals totals(task, line);
    for (std::int64_t i = 0; i < lines.length; ++i) totals.push(line + locate(lines.along, i));
    totals.store(line);
  }
}

template <class Task>
void scan_lines(const Task& task, const Lines& lines, ScanKind kind, int /*threads*/) {
  const StandardFloatMode mode;
  for (std::int64_t index = 0; index < lines.count; ++index) {
    const Offsets line = lines.origin + locate(lines.across, index);
    Totals totals(task, line);
    for (std::int64_t i = 0; i < lines.length; ++i) {
      const Offsets place = line + locate(lines.along, i);
      const Totals before = totals;
      totals.push(place);
      (kind == ScanKind::inclusive ? totals : before).store(place);
    }
  }
}

}  // namespace treefold::detail::cpu
