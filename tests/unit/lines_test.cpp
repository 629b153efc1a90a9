// The line planner: it merges what it can, and never changes which elements make a line.
#include "treefold/plan/lines.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "support/layout.hpp"

namespace treefold::test {
namespace {

using detail::Axes;
using detail::Axis;
using detail::LineOrder;
using detail::Lines;
using detail::Offsets;

Axes axes(const std::vector<Axis>& list) {
  Axes result;
  for (const Axis& axis : list) result.push_back(axis);
  return result;
}

Axis axis(std::int64_t extent, std::int64_t in, std::int64_t out) { return {extent, {in, out, 0, 0}}; }

std::string plan(const std::vector<Axis>& across, const std::vector<Axis>& along,
                 LineOrder order = LineOrder::fixed) {
  return to_string(plan_lines(axes(across), axes(along), {}, order));
}

TEST(Lines, DenseAxesMerge) {
  EXPECT_EQ(plan({}, {axis(2, 12, 0), axis(3, 4, 0), axis(4, 1, 0)}), "across 1:0>0, along 24:1>0");
  EXPECT_EQ(plan({axis(2, 12, 3), axis(3, 4, 1)}, {axis(4, 1, 0)}), "across 6:4>1, along 4:1>0");
  EXPECT_EQ(plan({axis(2, 1, 1), axis(3, 2, 2)}, {axis(4, 6, 0)}), "across 6:1>1, along 4:6>0");
}

TEST(Lines, AxesOfExtentOneVanish) {
  EXPECT_EQ(plan({axis(1, 99, 7)}, {axis(3, 4, 0), axis(1, -5, 0), axis(4, 1, 0)}),
            "across 1:0>0, along 12:1>0");
}

TEST(Lines, AxesMergeOnlyIfTheyDoSoInBothArrays) {
  EXPECT_EQ(plan({axis(2, 12, 4), axis(3, 4, 1)}, {axis(4, 1, 0)}), "across 2:12>4 3:4>1, along 4:1>0");
}

TEST(Lines, ALineIsReorderedOnlyIfItsOrderIsFree) {
  const std::vector<Axis> transposed = {axis(3, 1, 0), axis(4, 3, 0)};
  EXPECT_EQ(plan({}, transposed, LineOrder::fixed), "across 1:0>0, along 3:1>0 4:3>0");
  EXPECT_EQ(plan({}, transposed, LineOrder::free), "across 1:0>0, along 12:1>0");
}

TEST(Lines, LinesAreWalkedForwardsThroughTheInput) {
  const Lines lines = plan_lines(axes({axis(3, -4, 1)}), axes({axis(4, -1, 0)}), {}, LineOrder::fixed);
  EXPECT_EQ(to_string(lines), "across 3:4>-1, along 4:-1>0");
  EXPECT_EQ(lines.origin, (Offsets{-8, 2, 0, 0}));
}

TEST(Lines, NoLinesAndEmptyLinesAreToldApart) {
  const Lines none = plan_lines(axes({axis(0, 2, 1)}), axes({axis(2, 1, 0)}), {}, LineOrder::fixed);
  EXPECT_EQ(std::pair(none.count, none.length), std::pair(std::int64_t{0}, std::int64_t{2}));
  const Lines empty = plan_lines(axes({axis(2, 1, 1)}), axes({axis(0, 2, 0)}), {}, LineOrder::fixed);
  EXPECT_EQ(std::pair(empty.count, empty.length), std::pair(std::int64_t{2}, std::int64_t{0}));
}

using Places = std::vector<std::pair<std::int64_t, std::int64_t>>;

// Row-major, by repeated expansion and not by the division that `locate` uses.
Places expand(const Axes& list, std::pair<std::int64_t, std::int64_t> start) {
  Places places = {start};
  for (const Axis& next : list) {
    Places finer;
    for (const auto& [in, out] : places) {
      for (std::int64_t i = 0; i < next.extent; ++i)
        finer.emplace_back(in + i * next.step.in, out + i * next.step.out);
    }
    places = finer;
  }
  return places;
}

std::vector<Places> sorted(std::vector<Places> lines, LineOrder order) {
  if (order == LineOrder::free) {
    for (Places& line : lines) std::sort(line.begin(), line.end());
  }
  std::sort(lines.begin(), lines.end());
  return lines;
}

std::vector<Places> walk(const Lines& lines) {
  std::vector<Places> walked(lines.count);
  for (std::int64_t line = 0; line < lines.count; ++line) {
    for (std::int64_t i = 0; i < lines.length; ++i) {
      const Offsets place = lines.origin + locate(lines.across, line) + locate(lines.along, i);
      walked[line].emplace_back(place.in, place.out);
    }
  }
  return walked;
}

TEST(Lines, APlanVisitsTheSameLinesAsTheAxesItCameFrom) {
  Random random(1);
  for (int repeat = 0; repeat < 3000; ++repeat) {
    Dims shape;
    for (int i = 0; i < repeat % 6; ++i) shape.push_back(random.between(1, 4));
    const Dims in = random_layout(random, shape, Repeats::sometimes).strides_for(shape);
    const Dims out =
        random.chance(0.5) ? in : random_layout(random, shape, Repeats::never).strides_for(shape);
    Axes across;
    Axes along;
    for (int i = 0; i < shape.size(); ++i)
      (random.chance(0.5) ? across : along).push_back(axis(shape[i], in[i], out[i]));
    const LineOrder order = random.chance(0.5) ? LineOrder::fixed : LineOrder::free;

    std::vector<Places> expected;
    for (const auto& start : expand(across, {5, 7})) expected.push_back(expand(along, start));
    const Lines lines = plan_lines(across, along, {5, 7, 0, 0}, order);
    ASSERT_TRUE(sorted(walk(lines), order) == sorted(expected, order))
        << "draw " << repeat << ": " << to_string(lines);
    for (const Axis& between_lines : lines.across) ASSERT_GE(between_lines.step.in, 0) << to_string(lines);
  }
}

}  // namespace
}  // namespace treefold::test
