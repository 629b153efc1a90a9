// Inputs of the kinds that have broken other libraries. Two more are in large_test.cpp, and the operator
// that watches for padding is in tree_test.cpp.
#include <cmath>
#include <limits>
#include <numeric>

#include "support/backends.hpp"
#include "support/expect_error.hpp"
#include "support/placed_array.hpp"
#include "support/reference.hpp"
#include "support/report.hpp"

namespace treefold::test {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

using KnownFaults = BackendTest;
TREEFOLD_ON_EVERY_BACKEND(KnownFaults);

// A matrix whose row i is all `first + i`.
Array counting(DType type, std::int64_t rows, std::int64_t columns, std::int64_t first) {
  Array array(type, {rows, columns});
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t column = 0; column < columns; ++column)
      array.set_number(row * columns + column, static_cast<double>(first + row));
  }
  return array;
}

// Every length up to 5120 is 10240 calls for each layout, so a batch of lengths shares its buffers and its
// copies. Each length has a slot in the output, whose rest must stay poisoned.
void check_ones_of_every_length(const Executor& executor, std::int64_t width, bool row_major) {
  constexpr std::int64_t longest = 5120;
  constexpr std::int64_t batch = 16;
  const Array counts = counting(float32, longest, width, 1);
  const Array line = counting(float32, longest, 1, 1);
  PlacedArray ones(executor, filled(float32, {longest * width}, 1));
  for (std::int64_t first = 1; first <= longest; first += batch) {
    const std::int64_t slot = (first + batch) * width;
    PlacedArray scans(executor, float32, {batch, slot});
    PlacedArray sums(executor, float32, {batch, width});
    Array expected = scans.placed_values();
    for (std::int64_t i = 0; i < batch; ++i) {
      const std::int64_t n = first + i;
      const Dims strides = row_major ? Dims{width, 1} : Dims{1, n};
      const AnyView in = view(ones.first_element(), float32, {n, width}, strides);
      launch(executor, {.form = inclusive, .axes = Dims{0}}, in,
             view(static_cast<float*>(scans.first_element()) + i * slot, {n, width}, strides));
      launch(executor, {.axes = Dims{0}}, in,
             view(static_cast<float*>(sums.first_element()) + i * width, {width}));
      for (std::int64_t part = 0; part < width; ++part) {
        std::memcpy(&expected.bytes[(i * slot + part * n) * sizeof(float)],
                    row_major ? &counts.bytes[part * n * sizeof(float)] : line.bytes.data(),
                    n * sizeof(float));
      }
    }
    const std::string subject = std::string(row_major ? "row" : "column") + "-major float32 ones of shape (" +
                                std::to_string(first) + " + the first index, " + std::to_string(width) +
                                "), axis 0";
    expect_same_bits("scan of " + subject, scans.fetch().values, expected);
    expect_same_bits("sum of " + subject, sums.fetch().values, counting(float32, batch, width, first));
  }
}

TEST_P(KnownFaults, CarryLostBetweenTiles) {
  for (const std::int64_t width : {3, 5}) {
    for (const bool row_major : {true, false}) check_ones_of_every_length(executor(), width, row_major);
  }
}

TEST_P(KnownFaults, MoreLinesThanAGridDimensionHolds) {
  check({.form = inclusive, .axes = Dims{0}}, filled(float32, {2, 1280, 1280}, 1),
        counting(float32, 2, 1280 * 1280, 1));
  Array pairs = filled(float32, {65536, 2}, 1);
  for (std::int64_t row = 0; row < 65536; ++row) pairs.set(2 * row + 1, 2.0F);
  check({.form = inclusive, .axes = Dims{1}}, filled(float32, {65536, 2}, 1), pairs);
}

TEST_P(KnownFaults, EmptyKeptAxisAgainstEmptyReducedAxis) {
  const Array empty(float64, {0, 2});
  check({.op = Op::min, .axes = Dims{1}}, empty, Array(float64, {0}));
  check({.op = Op::sum, .axes = Dims{0}}, empty, numbers(float64, {0, 0}));
  check({.op = Op::prod, .axes = Dims{0}}, empty, numbers(float64, {1, 1}));
  check({.form = inclusive, .axes = Dims{0}}, empty, empty);
  PlacedArray in(executor(), empty);
  PlacedArray out(executor(), float64, {2});
  expect_error(ErrorKind::shape, {"axis 0", "empty", "min"},
               [&] { launch(executor(), {.op = Op::min, .axes = Dims{0}}, in.view(), out.view()); });
}

TEST_P(KnownFaults, ArgmaxOverNaN) {
  for (const DType type : real_types) {
    check({.op = Op::argmax}, numbers(type, {0, nan, 5, nan}), numbers(int64, {1}));
    check({.op = Op::argmax}, filled(type, {61}, nan), numbers(int64, {0}));
  }
}

TEST_P(KnownFaults, SignOfZero) {
  check({.form = inclusive}, numbers(float32, {-0.0, -0.0, 1}), numbers(float32, {-0.0, -0.0, 1}));
  check({}, numbers(float32, {-0.0, -0.0}), numbers(float32, {-0.0}));
}

TEST_P(KnownFaults, HalfPrecisionStallsAt2048) {
  check({.axes = Dims{0}}, filled(float16, {3000, 115}, 1), filled(float16, {115}, 3000));
  const std::vector<double> sums =
      to_doubles(run({.form = inclusive, .in = float16, .shape = {4096}}, filled(float16, {4096}, 1)));
  EXPECT_EQ(sums[2048], 2048);
  EXPECT_EQ(sums[2050], 2052);
  EXPECT_EQ(sums[4095], 4096);
}

TEST_P(KnownFaults, AccumulatingInTheNarrowType) {
  check({.form = inclusive}, filled(uint8, {350}, 1), counting(uint32, 350, 1, 1));
}

TEST_P(KnownFaults, MisalignedViews) {
  const Array ones = filled(int32, {1 << 20}, 1);
  const Array indices = counting(int32, 1 << 20, 1, 0);
  for (int in = 0; in < 4; ++in) {
    for (int out = 0; out < 4; ++out)
      check({.form = exclusive, .in_layout = {.shift = in}, .out_layout = {.shift = out}}, ones, indices);
  }
}

// A scan fills the array with ones and a sum reads it, with no wait between them.
TEST_P(KnownFaults, ACallOvertakesTheOneBefore) {
  constexpr std::int64_t size = 1 << 24;
  PlacedArray one(executor(), numbers(float32, {1}));
  AnyBuffer ones(executor(), float32, {size});
  PlacedArray total(executor(), float32, {});
  launch(executor(), {.form = inclusive, .op = Op::max}, view(one.first_element(), float32, {size}, {0}),
         ones.view());
  launch(executor(), {}, ones.view(), total.view());
  expect_same_bits("the sum of 2^24 ones", total.fetch().values, numbers(float32, {size}));
}

TEST_P(KnownFaults, ACdfThatGoesDown) {
  std::vector<double> weights(65536);
  for (int i = 0; i < 65536; ++i) weights[i] = i % 3 == 0 ? 0 : 1.0 / (1 + i % 1000);
  const std::vector<double> cdf =
      to_doubles(run({.form = inclusive, .shape = {65536}}, numbers(float32, weights)));
  for (int i = 1; i < 65536; ++i)
    ASSERT_TRUE(i % 3 == 0 ? cdf[i] == cdf[i - 1] : cdf[i] >= cdf[i - 1]) << "at " << i;
  EXPECT_NEAR(cdf.back(), std::accumulate(weights.begin(), weights.end(), 0.0), 1e-3);
}

TEST_P(KnownFaults, AViewsOffsetForgotten) {
  PlacedArray in(executor(), counting(int32, 10, 1, 1));
  PlacedArray out(executor(), int32, {6});
  AnyView six = in.view();
  six.byte_offset += 3 * sizeof(std::int32_t);
  six.shape = {6};
  six.strides = {1};
  launch(executor(), {.form = inclusive}, six, out.view());
  expect_same_bits("scan from index 3", out.fetch().values, numbers(int32, {4, 9, 15, 22, 30, 39}));
}

TEST_P(KnownFaults, TwoLongColumns) {
  check({.form = inclusive, .axes = Dims{0}}, filled(float32, {1 << 23, 2}, 1),
        counting(float32, 1 << 23, 2, 1));
}

}  // namespace
}  // namespace treefold::test
