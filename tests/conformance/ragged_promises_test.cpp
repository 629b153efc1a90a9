// A line's bits do not depend on how it is given, and the inputs that broke other libraries' ragged calls.
#include <limits>

#include "support/data.hpp"
#include "support/expect_error.hpp"
#include "support/product_check.hpp"
#include "support/ragged_check.hpp"
#include "support/reference.hpp"
#include "support/report.hpp"
#include "treefold/segments.hpp"

namespace treefold::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

class RaggedPromises : public RaggedTest {
 protected:
  // The result of `line` as the second of three ragged lines.
  [[nodiscard]] Array among_others(By by, const Case& each, const Array& line) const {
    const RaggedCase call = {.by = by, .each = each, .lengths = {37, line.size(), 300}};
    RaggedInput input = make_ragged_input(call);
    const auto places = members_of(by, input.indices, input.results)[1];
    input.values.set_rows(places, line);
    const Array out = run(call, input);
    return call.reduces() ? out.slice(1, 1) : out.rows(places);
  }

  // The same as the second row of a matrix, or its second column, times ones.
  [[nodiscard]] Array times_ones(Matrix matrix, bool transpose, const Array& line) const {
    const std::int64_t n = line.size();
    const Dims shape = transpose ? Dims{n, 3} : Dims{3, n};
    ProductInput input = {shape, make_input({.in = line.type, .shape = {3 * n}}), filled(line.type, {n}, 1),
                          poisoned(line.type, {3})};
    std::vector<std::int64_t> places;
    std::vector<std::int64_t> columns;
    for (std::int64_t i = 0; i < 3 * n; ++i) {
      if ((transpose ? i % 3 : i / n) == 1) places.push_back(i);
      columns.push_back(i % shape[1]);
    }
    input.entries.set_rows(places, line);
    if (matrix == Matrix::dense) input.entries = input.entries.reshaped(shape);
    input.offsets = integers(int32, repeated(shape[1], shape[0]).offsets());
    input.columns = integers(int32, columns);
    return run_product(executor(),
                       {.matrix = matrix, .transpose = transpose, .type = line.type, .shape = shape}, input)
        .slice(1, 1);
  }
};
TREEFOLD_ON_EVERY_BACKEND(RaggedPromises);

TEST_P(RaggedPromises, TheSameValuesGiveTheSameBitsHoweverTheyAreGiven) {
  for (const DType type : real_types) {
    for (const std::int64_t length : {1, 7, 100, 1025, type == float32 ? 40'003 : 4999}) {
      Case call = {.in = type, .shape = {length}};
      const Array line = make_input(call);
      const Array sum = BackendTest::run(call, line);
      const std::string subject = describe(call) + " as ";
      expect_same_bits(subject + "an axis", sum, reference(call, line));
      for (const By by : every_division)
        expect_same_bits(subject + describe(RaggedCase{.by = by}), among_others(by, call, line), sum);
      for (const Matrix matrix : {Matrix::dense, Matrix::csr, Matrix::plan_both_ways}) {
        for (const bool transpose : {false, true})
          expect_same_bits(subject + describe(ProductCase{matrix, transpose}),
                           times_ones(matrix, transpose, line), sum);
      }
      call.form = inclusive;
      const Array scanned = BackendTest::run(call, line);
      expect_same_bits(subject + "a scanned segment", among_others(By::offsets, call, line), scanned);
      expect_same_bits(subject + "a scanned run", among_others(By::runs, call, line), scanned);
    }
  }
}

class RaggedKnownFaults : public RaggedPromises {
 protected:
  void expect_line(Case each, const Array& line, const Array& expected) const {
    each.in = line.type;
    each.out = expected.type;
    for (const By by : {By::offsets, By::runs, By::keys}) {
      const RaggedCase call = {.by = by, .each = each};
      if (call.is_offered()) expect_same_bits(describe(call), among_others(by, each, line), expected);
    }
  }

  static Array counting(DType type, std::int64_t first, std::int64_t last) {
    const std::vector<std::int64_t> each = every_length(first, last).each;
    return numbers(type, {each.begin(), each.end()});
  }
};
TREEFOLD_ON_EVERY_BACKEND(RaggedKnownFaults);

TEST_P(RaggedKnownFaults, AGroupCrossesATilesEdge) {
  for (const std::int64_t length : {129, 8193}) {
    const RaggedInput input = {filled(float32, {length}, 1), filled(int32, {length}, 0), 1};
    for (const By by : {By::runs, By::counted_runs, By::keys})
      expect_same_bits("one group", run({.by = by}, input), numbers(float32, {static_cast<double>(length)}));
  }
}

TEST_P(RaggedKnownFaults, OutputWrittenOverTheKeys) {
  Stage stage(executor(), "ones by ones");
  const AnyView keys = stage.input("keys", filled(int32, {70'000}, 1));
  const AnyView values = stage.input_and_output("values", filled(int32, {70'000}, 1));
  expect_error(ErrorKind::overlap, {"out overlaps keys"},
               [&] { scan_by_key(executor(), keys, values, keys, Op::sum, {.exclusive = true}); });
  stage.run([&] { scan_by_key(executor(), keys, values, values, Op::sum, {.exclusive = true}); });
  stage.expect("values", counting(int32, 0, 69'999));
}

TEST_P(RaggedKnownFaults, AViewsOffsetForgotten) {
  Stage stage(executor(), "six from index 3");
  AnyView values = stage.input("values", counting(int32, 1, 10));
  values.byte_offset += 3 * sizeof(std::int32_t);
  values.shape = {6};
  const AnyView keys = stage.input("keys", integers(int32, {0, 0, 0, 1, 1, 1}));
  const AnyView out = stage.output("out", int32, {6});
  stage.run([&] { scan_by_key(executor(), keys, values, out, Op::sum); });
  stage.expect("out", integers(int32, {4, 9, 15, 7, 15, 24}));
}

TEST_P(RaggedKnownFaults, KeysOutOfRange) {
  const RaggedInput input = {numbers(float32, {1, 2, 3}), integers(int32, {0, 2, -1}), 2};
  for (const By by : {By::keys, By::grouping}) {
    expect_error(ErrorKind::value, {"keys[1] is 2, but with 2 groups"},
                 [&] { static_cast<void>(run({.by = by}, input)); });
    expect_same_bits("dropped", run({.by = by, .spare = 1}, input), numbers(float32, {1, 0}));
  }
}

// The large tests have it at full size.
TEST_P(RaggedKnownFaults, OneHotKey) {
  check({.by = By::keys, .lengths = repeated(0, 1999) + Lengths{51'200} + repeated(0, 2000)});
}

TEST_P(RaggedKnownFaults, NanZerosAndInfinities) {
  expect_line({.op = Op::argmax}, numbers(float32, {0, not_a_number, 5, not_a_number}), numbers(int64, {1}));
  expect_line({.op = Op::argmax}, filled(float32, {61}, not_a_number), numbers(int64, {0}));
  expect_line({.form = inclusive}, numbers(float32, {-0.0, -0.0, 1}), numbers(float32, {-0.0, -0.0, 1}));
  expect_line({}, numbers(float32, {-0.0, -0.0}), numbers(float32, {-0.0}));
  const Case running = {.form = inclusive, .op = Op::logsumexp};
  expect_line(running, numbers(float32, {-infinity, -infinity, 1}),
              numbers(float32, {-infinity, -infinity, 1}));
  expect_line(running, numbers(float32, {1, not_a_number, 2}),
              numbers(float32, {1, not_a_number, not_a_number}));
  expect_line(running, numbers(float32, {infinity, infinity, 1}), filled(float32, {3}, infinity));
}

TEST_P(RaggedKnownFaults, NarrowTypesDoNotStall) {
  expect_line({}, filled(float16, {3000}, 1), numbers(float16, {3000}));
  expect_line({.form = inclusive}, filled(float16, {4096}, 1), counting(float16, 1, 4096));
  expect_line({.form = inclusive}, filled(uint8, {350}, 1), counting(uint32, 1, 350));
}

TEST_P(RaggedKnownFaults, ACdfNeverGoesDown) {
  Array weights(float32, {65'536});
  for (std::int64_t i = 0; i < weights.size(); ++i)
    weights.set_number(i, i % 3 == 0 ? 0 : 1.0 / (1 + i % 1000));
  const std::vector<double> cdf = to_doubles(among_others(By::offsets, {.form = inclusive}, weights));
  for (std::size_t i = 1; i < cdf.size(); ++i)
    ASSERT_TRUE(i % 3 == 0 ? cdf[i] == cdf[i - 1] : cdf[i] >= cdf[i - 1]) << i;
}

using MatvecKnownFaults = ProductTest;
TREEFOLD_ON_EVERY_BACKEND(MatvecKnownFaults);

TEST_P(MatvecKnownFaults, AZeroBetaLetsNoNanThrough) {
  const Array x = numbers(float32, {1, 2});
  const Array y = numbers(float32, {not_a_number, infinity});
  const ProductInput dense = {{2, 2}, numbers(float32, {1, 0, 0, 1}).reshaped({2, 2}), x, y};
  const ProductInput sparse = {{2, 2}, numbers(float32, {1, 1}),   x,
                               y,      integers(int32, {0, 1, 2}), integers(int32, {0, 1})};
  for (const auto place : {Coefficient::host, Coefficient::device}) {
    const Coefficient zero = {.numerator = 0.0F, .place = place};
    expect_same_bits("dense", run({.beta = zero}, dense), x);
    expect_same_bits("sparse", run({.matrix = Matrix::csr, .beta = zero}, sparse), x);
  }
}

TEST_P(MatvecKnownFaults, AMatrixWithNoEntries) {
  for (const Matrix matrix : sparse_forms) {
    for (const std::int64_t columns : {0, 3}) {
      const ProductInput input = {{3, columns},
                                  numbers(float32, {}),
                                  filled(float32, {columns}, 1),
                                  poisoned(float32, {3}),
                                  filled(int32, {4}, 0)};
      expect_same_bits("no entries", run({.matrix = matrix}, input), filled(float32, {3}, 0));
    }
  }
}

// Fused, the second product would keep the 2^-26 that rounding drops.
TEST_P(MatvecKnownFaults, NoMultiplyIsFused) {
  constexpr double near_one = 1 + 0x1p-13;
  ProductInput input = {{1, 2},
                        numbers(float32, {near_one, -near_one}),
                        filled(float32, {2}, near_one),
                        poisoned(float32, {1}),
                        integers(int32, {0, 2}),
                        integers(int32, {0, 1})};
  expect_same_bits("sparse", run({.matrix = Matrix::csr}, input), numbers(float32, {0}));
  input.entries = input.entries.reshaped(input.shape);
  expect_same_bits("dense", run({}, input), numbers(float32, {0}));
}

}  // namespace
}  // namespace treefold::test
