// As split_test.cpp, for ragged lines: batches, walked segments and giants, in any mix.
#include <gtest/gtest.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "cpu/splits.hpp"
#include "support/order.hpp"
#include "treefold/cpu/run.hpp"

namespace treefold::test {
namespace {

using detail::ScanKind;

constexpr std::uint64_t unwritten = 77;
constexpr std::uint64_t fill_value = 99;

struct RandomSegments {
  explicit RandomSegments(Random& random)
      : kind(random.pick(
            std::array<std::optional<ScanKind>, 4>{{{}, {}, ScanKind::inclusive, ScanKind::exclusive}})),
        offsets(1, random.between(0, 3)) {
    const std::int64_t usual = random.pick(std::array{1, 10, 40});
    for (std::int64_t left = random.between(0, random.chance(0.1) ? 600 : 20); left > 0; --left) {
      const std::int64_t longest = random.chance(0.02) ? 1500 : usual;
      offsets.push_back(offsets.back() + random.between(0, longest));
    }
    segments.offsets = {offsets.data()};
    segments.count = std::ssize(offsets) - 1;
    segments.elements = offsets.back() + random.between(0, 3);
    const std::int64_t features = random.chance(0.5) ? 1 : random.between(2, 20);
    const std::int64_t rows = kind ? segments.elements : segments.count;
    const bool interleaved = random.chance(0.7);
    segments.features = {features, {interleaved ? 1 : segments.elements, interleaved ? 1 : rows, 0, 0}};
    segments.along.in = (kind ? segments.along : segments.next).out = interleaved ? features : 1;
    segments.reversed = kind && random.chance(0.5);
    results = rows * features;
    if (kind || random.chance(0.5)) return;
    for (std::int64_t i = 0; i < segments.elements; ++i)
      order.push_back(random.between(0, segments.elements - 1));
    segments.order = {order.data()};
  }

  std::optional<ScanKind> kind;  // none for a reduction
  std::vector<std::int64_t> offsets;
  std::vector<std::int64_t> order;
  detail::Segments segments;
  std::int64_t results;
};

template <class Task>
std::vector<std::uint64_t> expected_results(const Task& task, const RandomSegments& call, bool fills) {
  const detail::Segments& segments = call.segments;
  std::vector<std::uint64_t> results(call.results, unwritten);
  std::vector<typename Task::Accumulator> line;
  const auto result_of = [&](std::int64_t count) {
    if (count == 0) return task.op.finish(task.outside.start);
    const auto& total = line[count - 1];
    return task.op.finish(task.outside.has_initial ? task.op(task.outside.start, total) : total);
  };
  for (std::int64_t segment = 0; segment < segments.count; ++segment) {
    const std::int64_t length = call.offsets[segment + 1] - call.offsets[segment];
    for (std::int64_t feature = 0; feature < segments.features.extent; ++feature) {
      const detail::Offsets first = segments.features.step * feature + segments.next * segment;
      const auto place = [&](std::int64_t i) {
        const std::int64_t element = call.offsets[segment] + (segments.reversed ? length - 1 - i : i);
        return first + segments.along * (call.order.empty() ? element : call.order[element]);
      };
      line.resize(length);
      for (std::int64_t i = 0; i < length; ++i) line[i] = task.op.enter(task.source(place(i).in), i);
      tree_scan(line.data(), length, task.op);
      if (!call.kind) results[first.out] = length == 0 && fills ? fill_value : result_of(length);
      for (std::int64_t i = 0; call.kind && i < length; ++i)
        results[place(i).out] = result_of(call.kind == ScanKind::inclusive ? i + 1 : i);
    }
  }
  return results;
}

template <class Inner>
void check_random_splits() {
  using Operator = detail::WithNeutral<Inner>;
  Random random(4);
  for (int trial = 0; trial < 500; ++trial) {
    const RandomSegments call(random);
    const auto tuning = tiny_tuning(random);
    const auto threads = static_cast<int>(random.between(1, 5));
    const bool fills = random.chance(0.5);

    std::vector<std::uint64_t> results(call.results, unwritten);
    const Operator op{};
    const detail::Task<Operator, ScrambledOffset, detail::Store<std::uint64_t>> task = {
        op, {}, {results.data()}, {op.enter(12345, -1), random.chance(0.5)}};
    if (call.kind) {
      detail::cpu::scan_segments(task, call.segments, *call.kind, threads, tuning);
    } else {
      detail::cpu::reduce_segments(task, call.segments, {fills, fill_value}, threads, tuning);
    }
    ASSERT_EQ(results, expected_results(task, call, fills)) << "trial " << trial;
  }
}

TEST(CpuSegmentSplit, NoSplitChangesTheTree) { check_random_splits<Compose<false>>(); }
TEST(CpuSegmentSplit, AssociativeRoutesKeepOperandOrder) { check_random_splits<Compose<true>>(); }

TEST(CpuSegmentSplit, ThreadsGetEqualWorkAndShareAGiant) {
  // A million segments of one, a giant, and a thousand of a thousand.
  std::vector<std::int64_t> offsets = {0};
  for (const auto& [count, length] : {std::pair(1'000'000, 1), {1, 5'000'000}, {1000, 1000}}) {
    for (int k = 0; k < count; ++k) offsets.push_back(offsets.back() + length);
  }
  const detail::Segments segments = {
      .offsets = {offsets.data()}, .count = std::ssize(offsets) - 1, .elements = offsets.back()};
  const detail::cpu::SegmentPlan plan(segments, {detail::cpu::Algorithm::reduce, 4, 8}, {});
  EXPECT_EQ(plan.threads, 8);
  EXPECT_LT(plan.longest, 5'000'000);
  EXPECT_GT(plan.longest, 1000);
  for (std::int64_t item = 0; item < plan.items; ++item) {
    const std::int64_t first = plan.first_segment(item);
    const std::int64_t end = plan.first_segment(item + 1);
    const std::int64_t giant = first <= 1'000'000 && 1'000'000 < end ? 5'000'000 : 0;
    EXPECT_LT(end - first, 50'000);
    EXPECT_LT(offsets[end] - offsets[first] - giant, 300'000);
  }
}

TEST(CpuSegmentSplit, AFallIsFoundWhereverTheOffsetsAreCut) {
  constexpr std::int32_t count = 40;
  for (std::int32_t bad = 1; bad <= count; ++bad) {
    std::vector<std::int32_t> offsets(count + 1, 5);
    std::fill(offsets.begin() + bad, offsets.end(), 4);
    const detail::Segments segments = {
        .call = "test", .offsets = {offsets.data(), DType::int32}, .count = count, .elements = 5};
    EXPECT_THROW(detail::cpu::check_offsets(segments, 3, {.elements_per_thread = 8}), Error) << bad;
  }
}

}  // namespace
}  // namespace treefold::test
