#include "accumulate/totals.hpp"

#include <cstring>

#include "builtin.hpp"

namespace treefold::detail {
namespace {

// Calls `visitor(task, Tag<Total>{})`. Counts are kept finished, and so join as a sum of integers.
template <class Visitor>
void visit_totals(const Job& given, const Visitor& visitor) {
  const Job job = given.op != Op::count ? given : Job{Family::sum,  Op::sum,   nullptr,
                                                      DType::int64, given.out, DType::int64};
  const StandardFloatMode mode;
  visit_family(job.family, [&]<Family family>(FamilyTag<family>) {
    if constexpr (has_reduction(family)) {
      visit_task<family>(job, [&]<class Task>(const Task& task) {
        visitor(task, Tag<KeptTotal<typename Task::Accumulator>>{});
      });
    }
  });
}

template <class Total>
Total total_at(std::span<const std::byte> totals, std::size_t at) {
  Total total;
  std::memcpy(&total, &totals[at], sizeof(total));
  return total;
}

template <class Total>
void put_total(std::span<std::byte> totals, std::size_t at, const Total& total) {
  std::memcpy(&totals[at], &total, sizeof(total));
}

template <class Total, class Visitor>
void for_each_number(Total& total, const Visitor& visitor) {
  if constexpr (std::is_arithmetic_v<Total>) {
    visitor(total);
  } else if constexpr (requires { total.medium; }) {
    for (auto* part : {&total.small, &total.medium, &total.large}) visitor(*part);
  } else {
    auto& [first, second] = total;
    for_each_number(first, visitor);
    for_each_number(second, visitor);
  }
}

}  // namespace

std::size_t total_bytes(const Job& job) {
  std::size_t bytes = 0;
  visit_totals(job, [&]<class Total>(const auto& /*task*/, Tag<Total>) { bytes = sizeof(Total); });
  return bytes;
}

Bytes combine_totals(const Job& job, std::span<const std::byte> earlier, std::span<const std::byte> later) {
  Bytes both(earlier.size());
  visit_totals(job, [&]<class Task, class Total>(const Task& task, Tag<Total>) {
    using Form = Kept<typename Task::Accumulator>;
    for (std::size_t at = 0; at < both.size(); at += sizeof(Total)) {
      put_total(both, at,
                Form::total(task.op(Form::accumulator(total_at<Total>(earlier, at)),
                                    Form::accumulator(total_at<Total>(later, at)))));
    }
  });
  return both;
}

void move_positions(const Job& job, std::span<std::byte> totals, std::int64_t first) {
  visit_totals(job, [&]<class Total>(const auto& task, Tag<Total>) {
    if constexpr (requires(Total total) { total.position; }) {
      for (std::size_t at = 0; at < totals.size(); at += sizeof(Total)) {
        const auto best = total_at<Total>(totals, at);
        const std::int64_t position = task.op.finish(best);  // -1 if all were skipped
        put_total(totals, at, Total{best.key, position < 0 ? position : first + position});
      }
    }
  });
}

void finish_totals(const Job& job, std::span<const std::byte> totals) {
  visit_totals(job, [&]<class Task, class Total>(const Task& task, Tag<Total>) {
    const auto& outside = task.outside;
    std::int64_t line = 0;
    for (std::size_t at = 0; at < totals.size(); at += sizeof(Total), ++line) {
      auto total = Kept<typename Task::Accumulator>::accumulator(total_at<Total>(totals, at));
      if (outside.has_initial) total = task.op(outside.start, total);
      if constexpr (can_average<Task>) {
        if (outside.average.how != Averaging::none) {
          store_average(task.sink, line, total, outside.average);
          continue;
        }
      }
      with_type(task.sink, [&](const auto& sink) { sink(line, task.op.finish(total)); });
    }
  });
}

void write_totals(const Job& job, std::span<const std::byte> totals, ByteWriter& writer) {
  visit_totals(job, [&]<class Total>(const auto& /*task*/, Tag<Total>) {
    for (std::size_t at = 0; at < totals.size(); at += sizeof(Total)) {
      auto total = total_at<Total>(totals, at);
      for_each_number(total, [&](auto number) { writer.number(canonical(number)); });
    }
  });
}

Bytes read_totals(const Job& job, std::int64_t lines, ByteReader& reader) {
  Bytes totals;
  visit_totals(job, [&]<class Total>(const auto& /*task*/, Tag<Total>) {
    reader.expect(lines);  // before a damaged count can claim any memory
    totals.resize(static_cast<std::size_t>(lines) * sizeof(Total));
    for (std::size_t at = 0; at < totals.size(); at += sizeof(Total)) {
      Total total{};
      for_each_number(total, [&]<class T>(T& number) { number = reader.number<T>(); });
      put_total(totals, at, total);
    }
  });
  return totals;
}

}  // namespace treefold::detail
