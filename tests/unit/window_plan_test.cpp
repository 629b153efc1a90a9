// How the GPU shares out segments and a matrix's rows, which needs no GPU to plan.
#include <gtest/gtest.h>

#include "support/expect_error.hpp"
#include "treefold/plan/direct.hpp"
#include "treefold/plan/windows.hpp"

namespace treefold::detail::gpu {
namespace {

WindowPlan plan_for(std::int64_t elements, Axis features, std::int64_t step, int item_bytes = 4,
                    Algorithm algorithm = Algorithm::scan) {
  const Segments segments = {.call = "segment_scan",
                             .count = 1000,
                             .elements = elements,
                             .along = {step, step, 0, 0},
                             .features = features};
  return plan_windows(
      segments,
      {algorithm, WindowLayout::of(item_bytes), item_bytes + (item_bytes > 16 ? 4 : 0), {}, {}, {}});
}

TEST(WindowPlan, OnlyFeaturesThatLieSideBySideGetTeams) {
  EXPECT_EQ(to_string(plan_for(1 << 20, {1, {}}, 1)), "windows: 513 blocks of 64 threads; teams of 1");
  EXPECT_EQ(to_string(plan_for(1 << 20, {3, {1, 1, 0, 0}}, 3)),
            "windows: 1025 blocks of 128 threads; teams of 4");
  EXPECT_EQ(to_string(plan_for(1 << 20, {64, {1, 1, 0, 0}}, 64)),
            "windows: 8200 blocks of 256 threads; teams of 8");
  EXPECT_EQ(to_string(plan_for(1 << 20, {3, {1 << 20, 1 << 20, 0, 0}}, 1)),
            "windows: 1539 blocks of 64 threads; teams of 1");
}

TEST(WindowPlan, EveryItemSizeFitsTheUsualSharedMemory) {
  for (int item_bytes = 1; item_bytes <= 128; ++item_bytes) {
    const WindowPlan plan = plan_for(std::int64_t{1} << 32, {8, {1, 1, 0, 0}}, 8, item_bytes);
    EXPECT_LE(plan.grid.shared_bytes, usual_shared_bytes) << item_bytes;
    EXPECT_GE(plan.grid.threads, warp_size) << item_bytes;
  }
}

TEST(WindowPlan, TheBoardOfFloatsIsUnderOnePercent) {
  for (const int item_bytes : {4, 8}) {
    for (const Algorithm algorithm : {Algorithm::reduce, Algorithm::scan})
      EXPECT_LT(plan_for(1 << 28, {1, {}}, 1, item_bytes, algorithm).grid.board_bytes * 100,
                std::int64_t{item_bytes} << 28);
  }
}

TEST(WindowPlan, TooManyBlocksAreRefused) {
  test::expect_error(ErrorKind::shape, {"2147483656 features"},
                     [] { plan_for(2, {(1LL << 31) + 8, {1, 1, 0, 0}}, (1LL << 31) + 8); });
  test::expect_error(ErrorKind::shape, {"segment_scan", "2^31 - 1 blocks"},
                     [] { plan_for(std::int64_t{1} << 42, {1, {}}, 1); });
  test::expect_error(ErrorKind::shape, {"1048576 features"},
                     [] { plan_for(1 << 30, {1 << 20, {1, 1, 0, 0}}, 1 << 20); });
}

TEST(MatvecPlan, RowsThatShareAVectorAreTransposed) {
  const auto transposes = [](std::int64_t rows, std::int64_t columns, std::int64_t next_vector) {
    Axes across;
    Axes along;
    across.push_back({rows, {columns, 1, 0, next_vector}});
    along.push_back({columns, {1, 0, 0, 1}});
    const Lines lines = plan_lines(across, along, {}, LineOrder::fixed);
    const Request request = {
        .algorithm = Algorithm::reduce, .run = RunLayout::of(4, 4), .in = {}, .out = {}, .mapped = true};
    const auto plan = plan_columns(lines, request);
    return !plan_rows(lines, request) && plan && plan->transposes;
  };
  EXPECT_TRUE(transposes(64, 1 << 22, 0));
  EXPECT_TRUE(transposes(1 << 22, 64, 0));
  EXPECT_TRUE(transposes(1 << 22, 64, 64));
  EXPECT_FALSE(transposes(64, 1 << 22, 1 << 22));
  EXPECT_FALSE(transposes(3, 1 << 22, 0));
}

}  // namespace
}  // namespace treefold::detail::gpu
