// The plans keep within any device's limits. No device is needed.
#include "opencl/plan.hpp"

#include <gtest/gtest.h>

#include "support/random.hpp"

namespace treefold::detail::opencl {
namespace {

const DeviceFacts gpu = {.name = "",
                         .model = "",
                         .why_unusable = "",
                         .compute_units = 100,
                         .max_group_size = 1024,
                         .local_bytes = 48 << 10};
constexpr Work floats = {4, 4};

Lines lines_of(std::int64_t rows, std::int64_t columns, int axis) {
  Axes axes[2];
  axes[0].push_back({rows, {columns, 0, 0, 0}});
  axes[1].push_back({columns, {1, 0, 0, 0}});
  return plan_lines(axes[1 - axis], axes[axis], {}, LineOrder::fixed);
}

TEST(Plans, KeepWithinTheDevicesLimits) {
  test::Random random(1);
  const auto extent = [&] { return random.between(1, std::int64_t{1} << random.between(0, 24)); };
  int tiled = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    DeviceFacts device = gpu;
    device.max_group_size = random.between(1, 300);
    device.local_bytes = random.between(0, 1 << random.between(6, 16));
    const Work work = {random.between(1, 128), static_cast<int>(random.between(2, 4)), true,
                       random.chance(0.5)};
    const std::int64_t rows = extent();
    const Lines lines = lines_of(rows, extent(), trial % 2);
    const Plan plan = plan_work(lines, work, tuning_for(device, 0));
    ASSERT_GE(plan.pieces << plan.piece_bits, lines.length);
    ASSERT_LT((plan.pieces - 1) << plan.piece_bits, lines.length);
    ASSERT_LE(plan.piece_bits, plan.run_bits + most_run_bits);
    ASSERT_LE(plan.lanes * plan.rows, device.max_group_size);
    ASSERT_LE(plan.rows * plan.row_pitch * work.accumulator_bytes, device.local_bytes);
    if (plan.strategy != Strategy::tiles) continue;
    if (plan.pieces > 1) {
      ASSERT_EQ(plan.lanes << plan.run_bits, 1 << plan.piece_bits);
    }
    ASSERT_GE(plan.pieces * plan.lanes << plan.run_bits, lines.length);
    ASSERT_EQ(plan.rows % plan.team, 0);
    ++tiled;
  }
  EXPECT_GT(tiled, 2000);
}

TEST(Plans, SuitTheShape) {
  const auto plan = [](std::int64_t rows, std::int64_t columns, int axis) {
    return plan_work(lines_of(rows, columns, axis), floats, tuning_for(gpu, 0));
  };
  EXPECT_EQ(plan(1, 1 << 28, 1).lanes, 256);
  EXPECT_EQ(plan(1 << 20, 64, 1).rows, 64);
  EXPECT_EQ(plan(1 << 20, 3, 0).rows % 3, 0);
  EXPECT_EQ(plan(1 << 20, 64, 1).team, 8);
  EXPECT_EQ(plan(1 << 20, 1027, 1).lanes, 80);
  EXPECT_EQ(plan(1 << 20, 3, 1).strategy, Strategy::short_lines);
  EXPECT_TRUE(plan(1027, 1 << 18, 0).in_step);
  EXPECT_EQ(plan(1027, 1 << 18, 0).pieces, 1);
}

TEST(Plans, LargeSumsTakeLongerRunsInSmallerGroups) {
  const auto plan = [](std::int64_t rows, std::int64_t columns) {
    return plan_work(lines_of(rows, columns, 1), {4, 4, true, true}, tuning_for(gpu, 0));
  };
  EXPECT_EQ(plan(1, 1 << 28).run_bits, 5);
  EXPECT_EQ(plan(1, 1 << 28).lanes, 128);
  EXPECT_EQ(plan(1, 1 << 28).pieces, 1 << 16);
  EXPECT_EQ(plan(1, 1 << 16).run_bits, 4);
  EXPECT_EQ(plan(1 << 20, 40).run_bits, 4);
}

TEST(Plans, TakeUnderOnePercentOfScratch) {
  for (const std::int64_t columns : {1, 3, 64, 1027, 1 << 14, 1 << 20}) {
    for (const int axis : {0, 1}) {
      const Lines lines = lines_of((1 << 28) / columns, columns, axis);
      const Plan plan = plan_work(lines, floats, tuning_for(gpu, 0));
      EXPECT_TRUE(plan.pieces == 1 || plan.pieces * 100 < lines.length) << to_string(lines);
    }
  }
}

TEST(Plans, TakeTheCallersLimitToo) {
  const Tuning tuning = tuning_for(gpu, 7);
  EXPECT_EQ(tuning.group_size, 7);
  EXPECT_EQ(plan_work(lines_of(1, 1 << 20, 1), floats, tuning).lanes, 4);
}

}  // namespace
}  // namespace treefold::detail::opencl
