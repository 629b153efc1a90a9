#include "treefold/cpu/plan.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <set>

#include "cpu/shapes.hpp"
#include "support/random.hpp"

namespace treefold::test {
namespace {

using detail::Lines;
using detail::cpu::Algorithm;
using detail::cpu::Plan;
using detail::cpu::Strategy;

Plan float_plan(Algorithm algorithm, const Dims& shape, int axis, int threads = 1) {
  return detail::cpu::make_plan(dense_lines(shape, axis, algorithm), {algorithm, sizeof(float), threads});
}

bool is_power_of_two(std::int64_t n) { return std::has_single_bit(static_cast<std::uint64_t>(n)); }

TEST(CpuPlan, PrintsItsStrategyAndSplit) {
  const Plan plan = {Strategy::runs, 4, 0, 3, 1, 1, 1024, 3, 128, 8192};
  EXPECT_EQ(to_string(plan), "runs, tiles 1024 x 3, panels 1 x 3 on axis 0, pieces 128 x 8192, threads 4");
}

TEST(CpuPlan, PicksAStrategyByLayout) {
  for (const Algorithm algorithm : {Algorithm::reduce, Algorithm::scan}) {
    EXPECT_EQ(float_plan(algorithm, {1 << 20}, 0).strategy, Strategy::runs);
    EXPECT_EQ(float_plan(algorithm, {1000, 1027}, 1).strategy, Strategy::runs);
    EXPECT_EQ(float_plan(algorithm, {10000, 64}, 1).strategy, Strategy::runs);
    EXPECT_EQ(float_plan(algorithm, {10000, 64}, 0).strategy, Strategy::rows);
    EXPECT_EQ(float_plan(algorithm, {10000, 3}, 1).strategy, Strategy::rows);
    EXPECT_EQ(float_plan(algorithm, {3, 10000}, 0).strategy, Strategy::rows);
  }
}

TEST(CpuPlan, WalksNarrowColumnsTogether) {
  const Plan plan = float_plan(Algorithm::scan, {1 << 20, 3}, 0, 4);
  EXPECT_EQ(plan.strategy, Strategy::runs);
  EXPECT_EQ(plan.width, 3);
  EXPECT_EQ(plan.threads, 4);
}

TEST(CpuPlan, ReadsShortLinesWhole) {
  for (const std::int64_t length : {2, 9, 17, 23})
    EXPECT_GE(float_plan(Algorithm::reduce, {10000, length}, 1).tile_length, length);
}

TEST(CpuPlan, TransposesTheInputOfAScanWhoseOutputLiesTheOtherWay) {
  constexpr std::int64_t side = 2048;
  for (const bool output_along : {false, true}) {
    const detail::Offsets input_near = {1, side, 0, 0};
    const detail::Offsets output_near = {side, 1, 0, 0};
    Lines lines = {.across = {}, .along = {}, .count = side, .length = side};
    lines.along.push_back({side, output_along ? output_near : input_near});
    lines.across.push_back({side, output_along ? input_near : output_near});
    const Plan plan = detail::cpu::make_plan(lines, {Algorithm::scan, sizeof(float), 1});
    EXPECT_EQ(plan.strategy, output_along ? Strategy::runs : Strategy::rows);
    EXPECT_GE(std::min(plan.tile_length, plan.tile_width), 16) << "a cache line each way";
    EXPECT_LE(plan.tile_length * plan.tile_width, 8192);
  }
}

TEST(CpuPlan, PassesOverAnAxisThatMakesTinyPanels) {
  EXPECT_EQ(float_plan(Algorithm::reduce, {10000, 2, 3}, 1).panel_axis, 0);
  EXPECT_EQ(float_plan(Algorithm::reduce, {10000, 2, 300}, 1).panel_axis, 1);
}

TEST(CpuPlan, SeesColumnsBehindAShortInnerAxis) {
  // Axes 0 and 2 of shape (1000, 500, 3).
  detail::Axes across;
  detail::Axes along;
  along.push_back({1000, {1500, 0, 0, 0}});
  across.push_back({500, {3, 1, 0, 0}});
  along.push_back({3, {1, 0, 0, 0}});
  const Lines lines = detail::plan_lines(across, along, {}, detail::LineOrder::fixed);
  EXPECT_EQ(detail::cpu::make_plan(lines, {Algorithm::reduce, sizeof(float), 1}).strategy, Strategy::rows);
}

TEST(CpuPlan, KeepsSmallCallsOnOneThread) {
  EXPECT_EQ(float_plan(Algorithm::reduce, {10000}, 0, 16).threads, 1);
  EXPECT_EQ(float_plan(Algorithm::scan, {100, 100}, 1, 16).threads, 1);
}

TEST(CpuPlan, CutsLinesOnlyWhenTheyDoNotGoRound) {
  EXPECT_EQ(float_plan(Algorithm::scan, {1 << 24}, 0, 1).pieces, 1);
  EXPECT_EQ(float_plan(Algorithm::scan, {16, 1 << 20}, 1, 16).pieces, 1);
  EXPECT_EQ(float_plan(Algorithm::scan, {8192, 8192}, 0, 16).pieces, 1);
  EXPECT_GT(float_plan(Algorithm::scan, {17, 1 << 20}, 1, 16).pieces, 1);
}

TEST(CpuPlan, GivesEveryThreadWorkOnLargeShapes) {
  const std::initializer_list<Dims> shapes = {{3, 1 << 24},
                                              {1 << 24, 3},
                                              {65344, 1027},
                                              {1027, 65344},
                                              {8192, 8192},
                                              {1 << 20, 64},
                                              {1, std::int64_t{1} << 40}};
  for (const Dims& shape : shapes) {
    for (const Algorithm algorithm : {Algorithm::reduce, Algorithm::scan}) {
      for (const int axis : {0, 1}) {
        const Plan plan = float_plan(algorithm, shape, axis, 16);
        EXPECT_EQ(plan.threads, 16) << to_string(shape) << " axis " << axis << ": " << to_string(plan);
        if (algorithm == Algorithm::reduce && plan.pieces > 1) {
          EXPECT_LT(100 * plan.panels * plan.pieces * plan.width, element_count(shape)) << "piece totals";
        }
      }
    }
  }
}

TEST(CpuPlan, CoversEachLineOnceInAlignedPieces) {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    Dims shape;
    for (int axis = 0; axis < 3; ++axis) shape.push_back(random.between(1, random.chance(0.5) ? 5 : 150));
    const auto axis = static_cast<int>(random.between(0, 2));
    if (random.chance(0.3)) shape[axis] *= 1000;
    const Algorithm algorithm = random.chance(0.5) ? Algorithm::scan : Algorithm::reduce;
    const Lines lines = dense_lines(shape, axis, algorithm);
    const auto threads = static_cast<int>(random.between(1, 20));
    const Plan plan =
        detail::cpu::make_plan(lines, {algorithm, random.pick(std::array{4, 12, 24, 40000}), threads});
    SCOPED_TRACE(to_string(lines) + "; " + to_string(plan));

    EXPECT_LE(plan.threads, threads);
    EXPECT_TRUE(is_power_of_two(plan.tile_length));
    EXPECT_TRUE(plan.pieces == 1 ||
                (is_power_of_two(plan.piece_length) && plan.tile_length <= plan.piece_length));
    EXPECT_EQ(detail::divide_up(lines.length, plan.piece_length), plan.pieces);
    std::multiset<std::int64_t> expected;
    std::multiset<std::int64_t> covered;
    for (std::int64_t line = 0; line < lines.count; ++line) expected.insert(locate(lines.across, line).in);
    for (std::int64_t index = 0; index < plan.panels; ++index) {
      const auto panel = locate_panel(lines, plan, index);
      for (std::int64_t line = 0; line < panel.width; ++line)
        covered.insert(panel.place.in + line * lines.across[plan.panel_axis].step.in);
    }
    ASSERT_EQ(covered, expected);
  }
}

}  // namespace
}  // namespace treefold::test
