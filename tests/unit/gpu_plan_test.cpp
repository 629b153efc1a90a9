// The GPU planners, which need no GPU.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <string>

#include "support/expect_error.hpp"
#include "support/random.hpp"
#include "treefold/plan/crosswise.hpp"
#include "treefold/plan/direct.hpp"
#include "treefold/plan/tiles.hpp"

namespace treefold::detail::gpu {
namespace {

using enum Algorithm;
constexpr std::uintptr_t in_address = 1 << 20;
constexpr std::uintptr_t out_address = std::uintptr_t{1} << 50;

// Along one axis of a dense array.
Lines dense_lines(const Dims& shape, int axis, Algorithm algorithm) {
  const Dims strides = row_major_strides(shape);
  Axes across;
  Axes along;
  for (int index = 0; index < shape.size(); ++index) {
    const std::int64_t reduced =
        index < axis ? strides[index] / shape[axis] : (index > axis ? strides[index] : 0);
    (index == axis ? along : across)
        .push_back({shape[index], {strides[index], algorithm == scan ? strides[index] : reduced, 0, 0}});
  }
  return plan_lines(across, along, {}, LineOrder::fixed);
}

Request request_for(Algorithm algorithm, int bytes = 4, int accumulator_bytes = 4) {
  return {algorithm,
          RunLayout::of(bytes, accumulator_bytes),
          {in_address, bytes, true},
          {out_address, bytes, true}};
}

std::string describe(const Dims& shape, int axis, Algorithm algorithm) {
  const Lines lines = dense_lines(shape, axis, algorithm);
  if (const auto plan = plan_rows(lines, request_for(algorithm))) return to_string(*plan);
  if (const auto plan = plan_columns(lines, request_for(algorithm))) return to_string(*plan);
  return to_string(plan_tiles(lines, request_for(algorithm)));
}

TEST(GpuPlan, AScanOpensByFetchingOnlyTheStartOfItsInput) {
  const auto opening = [](std::int64_t length, std::int64_t step) {
    Axes along;
    along.push_back({length, {step, 1, 0, 0}});
    const Prefetch prefetch =
        plan_rows(plan_lines({}, along, {}, LineOrder::fixed), request_for(scan)).value().opening;
    return std::array{prefetch.begin, prefetch.end, prefetch.first};
  };
  using Bytes = std::array<std::int64_t, 3>;
  EXPECT_EQ(opening(1 << 28, 1), (Bytes{0, 8 << 20, 0}));
  EXPECT_EQ(opening(5003, 1), (Bytes{0, 20'000, 0}));
  EXPECT_EQ(opening(1 << 28, -1), (Bytes{-(8 << 20), 0, -(32 << 10)}));
  EXPECT_EQ(opening(1 << 20, 2), Bytes{});
}

TEST(GpuPlan, EachKindOfShapeGetsItsStrategy) {
  EXPECT_EQ(describe({1 << 28}, 0, scan),
            "rows: 32768 blocks of 256 threads; 32768 pieces; vectors in; vectors out; prefetch");
  EXPECT_EQ(describe({3, 89478485}, 1, reduce), "rows: 32769 blocks of 256 threads; 10923 pieces");
  EXPECT_EQ(describe({3, 1 << 20}, 0, scan), "columns: 1024 blocks; short lines of 4");
  EXPECT_EQ(describe({1 << 22, 64}, 0, scan),
            "columns: 16384 blocks of 8 groups; 8192 pieces of 2; prefetch");
  EXPECT_EQ(describe({64, 4096, 1024}, 1, scan), "columns: 1024 blocks of 4 groups; 1 pieces of 32");
  EXPECT_TRUE(describe({1 << 20, 3}, 0, scan)
                  .starts_with("tiles: 512 blocks of 192 threads; tile 3 x 1 lines x 2048"));
  EXPECT_TRUE(describe({70000, 1027}, 1, scan)
                  .starts_with("tiles: 10000 blocks of 256 threads; tile 7 x 1 lines x 1027"));
}

TEST(GpuPlan, ATileSpansTheAxisAlongWhichResultsAreNeighbours) {
  // The input's lines are neighbours along one axis, and the output's along another.
  const auto permuted = [](std::int64_t length, bool lines_are_rows) {
    Axes across;
    Axes along;
    across.push_back({1000, {lines_are_rows ? length : 1, 200 * length, 0, 0}});
    across.push_back({200, {1000 * length, 1, 0, 0}});
    along.push_back({length, {lines_are_rows ? 1 : 1000, 200, 0, 0}});
    return plan_lines(across, along, {}, LineOrder::fixed);
  };
  const TilePlan whole = plan_tiles(permuted(48, false), request_for(scan));
  EXPECT_EQ(whole.inner.step.in, 1);
  EXPECT_EQ(whole.outer.step.out, 1);
  EXPECT_GE(std::min(whole.inner_lines.value(), whole.outer_lines), 8);

  EXPECT_FALSE(plan_rows(permuted(3000, true), request_for(scan)));
  const TilePlan split = plan_tiles(permuted(3000, true), request_for(scan));
  EXPECT_EQ(split.outer.step.out, 1);
  EXPECT_GE(split.outer_lines, 8);
}

TEST(GpuPlan, WarpsOverlapOnlyForMisalignedOutputThatIsNotTheInput) {
  const auto overlap = [](std::int64_t columns, std::uintptr_t out) {
    Request request = request_for(scan);
    request.out.address = out;
    request.in_place = out == in_address;
    const auto plan = plan_columns(dense_lines({1000, columns}, 0, scan), request);
    return plan ? plan->overlap : -1;
  };
  EXPECT_EQ(overlap(1000, out_address), 0);
  EXPECT_EQ(overlap(1001, out_address), 7);
  EXPECT_EQ(overlap(1000, out_address + 4), 7);
  EXPECT_EQ(overlap(1001, in_address), 0);
}

TEST(GpuPlan, NarrowItemsMoveAsVectorsWhereNothingIsInTheWay) {
  Request request = request_for(scan, 2);
  request.cuts_vectors = true;
  const auto grain = [&](const Lines& lines) { return plan_tiles(lines, request).load.grain; };
  Lines rows = dense_lines({1000, 301}, 1, scan);
  EXPECT_EQ(grain(rows), Grain::shifted);
  EXPECT_EQ(grain(dense_lines({100'000, 9}, 0, scan)), Grain::dealt);
  request.in_place = true;
  EXPECT_EQ(grain(rows), Grain::converted);
  request.in_place = false;
  ++rows.across[0].step.in;  // the gaps may be anyone's
  EXPECT_EQ(grain(rows), Grain::converted);
}

// The whole of each of `count` column-major matrices.
Lines across_memory(std::int64_t rows, std::int64_t columns, std::int64_t count = 1) {
  Axes across;
  Axes along;
  across.push_back({count, {rows * columns, 1, 0, 0}});
  along.push_back({rows, {1, 0, 0, 0}});
  along.push_back({columns, {rows, 0, 0, 0}});
  return plan_lines(across, along, {}, LineOrder::fixed);
}

TEST(GpuPlan, ASumAcrossMemoryTakesAPassOfItsOwnWithinTheLimits) {
  EXPECT_FALSE(plan_crosswise(dense_lines({1 << 24}, 0, reduce), 4, 4));
  EXPECT_FALSE(plan_crosswise(across_memory(300, 300), 4, 4));
  Lines broadcast = across_memory(1 << 18, 1 << 18);
  broadcast.along[1].step.in = 0;
  EXPECT_FALSE(plan_crosswise(broadcast, 4, 4));
  test::Random random(4);
  int planned = 0;
  for (int round = 0; round < 100'000; ++round) {
    const auto extent = [&] { return static_cast<std::int64_t>(std::exp2(1 + 18 * random.unit())); };
    const std::int64_t rows = extent();
    const Lines lines = across_memory(rows, extent(), 1 + 4096 / rows);
    const int accumulator_bytes = 4 << random.between(0, 2);
    const int element_bytes = accumulator_bytes >> random.between(0, 2);
    const auto plan = plan_crosswise(lines, element_bytes, accumulator_bytes);
    if (!plan) continue;
    ++planned;
    ASSERT_LT(100 * plan->totals * accumulator_bytes, lines.length * element_bytes) << to_string(*plan);
    ASSERT_LE(plan->grid.shared_bytes, most_shared_bytes) << to_string(*plan);
    ASSERT_EQ(plan->span % (1 << plan->block_bits), 0) << to_string(*plan);
  }
  EXPECT_GT(planned, 2000);
}

// Element and accumulator sizes.
constexpr auto sizes =
    std::to_array<std::array<int, 2>>({{1, 4}, {2, 4}, {4, 4}, {8, 8}, {8, 12}, {4, 16}, {16, 16}, {16, 24}});

// Each strategy that takes the shape gives a grid that fits every card, and scratch under 1% of the input.
void check_limits(const Dims& shape, int axis, Algorithm algorithm, std::array<int, 2> size) {
  const Request request = request_for(algorithm, size[0], size[1]);
  const Lines lines = dense_lines(shape, axis, algorithm);
  const auto check = [&](const auto& plan) {
    const Grid& grid = plan.grid;
    const bool fits = grid.blocks > 0 && grid.threads > 0 && grid.threads <= max_block_threads &&
                      grid.threads % warp_size == 0 && grid.shared_bytes <= 48 << 10;
    EXPECT_TRUE(fits && 100 * grid.board_bytes < element_count(shape) * size[0])
        << to_string(plan) << ", " << grid.shared_bytes << " shared, " << grid.board_bytes << " scratch, for "
        << to_string(lines) << " of " << size[0] << " bytes into " << size[1];
  };
  check(plan_tiles(lines, request));
  if (const auto plan = plan_rows(lines, request)) check(*plan);
  if (const auto plan = plan_columns(lines, request)) check(*plan);
}

TEST(GpuPlan, RandomShapesKeepTheLimits) {
  test::Random random(3);
  for (int round = 0; round < 100'000 && !HasFailure(); ++round) {
    Dims shape;
    for (const double most_bits : {6.0, 22.0, 8.0})
      shape.push_back(static_cast<std::int64_t>(std::exp2(most_bits * random.unit())));
    const int axis = static_cast<int>(random.between(0, 2));
    const Algorithm algorithm = random.chance(0.5) ? scan : reduce;
    check_limits(shape, axis, algorithm, random.pick(sizes));
  }
}

TEST(GpuPlan, EverySmallSheetKeepsTheLimits) {
  for (int length = 1; length <= 600 && !HasFailure(); ++length) {
    for (int columns = 1; columns <= 40; ++columns) {
      for (const auto& size : sizes) {
        for (const Algorithm algorithm : {reduce, scan})
          check_limits({1000, length, columns}, 1, algorithm, size);
      }
    }
  }
}

TEST(GpuPlan, ATileLooksPastTinyAxesForItsLines) {
  Axes across;
  Axes along;
  across.push_back({1 << 20, {27, 1, 0, 0}});
  across.push_back({3, {9, 1 << 20, 0, 0}});
  across.push_back({3, {3, 3 << 20, 0, 0}});
  along.push_back({3, {1, 0, 0, 0}});
  const TilePlan plan = plan_tiles(plan_lines(across, along, {}, LineOrder::fixed), request_for(reduce));
  EXPECT_GT(plan.outer_lines * plan.inner_lines.value(), 1000) << to_string(plan);
}

TEST(GpuPlan, TooManyBlocksAreRefused) {
  test::expect_error(ErrorKind::shape, {"2^31 - 1 blocks"},
                     [] { describe({std::int64_t{1} << 50}, 0, reduce); });
}

template <class Int>
void check_divisors() {
  test::Random random(5);
  const auto any_size = [&] {
    const std::int64_t shift = random.between(65 - 8 * sizeof(Int), 63);
    return static_cast<Int>(random.bits() >> shift);
  };
  for (int round = 0; round < 200'000; ++round) {
    const Int divisor = std::max<Int>(any_size(), 1);
    const Int any = any_size();
    for (const Int number : {any, any - any % divisor, divisor - 1, std::numeric_limits<Int>::max()}) {
      Int quotient = number;
      ASSERT_EQ(Divisor<Int>(divisor).take_digit(quotient), number % divisor) << number << " / " << divisor;
      ASSERT_EQ(quotient, number / divisor) << number << " / " << divisor;
    }
  }
}

TEST(GpuPlan, DivisorsDivide) {
  check_divisors<std::int32_t>();
  check_divisors<std::int64_t>();
}

}  // namespace
}  // namespace treefold::detail::gpu
