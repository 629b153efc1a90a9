// What an accumulator refuses, and what it keeps. The conformance suite holds its results to the reference.
#include <gtest/gtest.h>

#include <bit>
#include <vector>

#include "support/expect_error.hpp"
#include "support/random.hpp"
#include "treefold/treefold.hpp"

namespace treefold::test {
namespace {

std::vector<float> noise(int length) {
  Random random(1);
  std::vector<float> values(length);
  for (float& value : values) value = static_cast<float>(random.signed_unit());
  return values;
}

Accumulator sum_of(int rows, const AccumulatorOptions& options = {}) {
  const std::vector<float> values = noise(rows);
  return Accumulator(sum, options).add(on_cpu(), values);
}

TEST(Accumulator, HasTheResultOfTheRowsSoFarAndKeepsOneTotalForEachBit) {
  const std::vector<float> values = noise(1100);
  std::vector<float> scanned(values.size());
  scan(on_cpu(), values, scanned, sum);
  Accumulator accumulator = sum_of(0);
  const std::size_t header = accumulator.save().size();
  for (std::size_t row = 0; row < values.size(); ++row) {
    accumulator.add(on_cpu(), view(&values[row], {1}));
    ASSERT_EQ(accumulator.result<float>(), scanned[row]);
    ASSERT_EQ(accumulator.save().size(), header + sizeof(float) * std::popcount(row + 1));
  }
}

TEST(Accumulator, KeepsOneTotalWhereTheOrderCannotMatter) {
  const std::vector<int> values(1023, 2);
  const std::size_t one_row =
      Accumulator(sum, {.offset = 1}).add(on_cpu(), view(values.data(), {1})).save().size();
  EXPECT_EQ(Accumulator(sum, {.offset = 1}).add(on_cpu(), values).save().size(), one_row);
}

TEST(Accumulator, ACopyGoesItsOwnWay) {
  const Accumulator first = sum_of(10);
  Accumulator copy = first;
  copy.merge(sum_of(5, {.offset = 10}));
  EXPECT_EQ(first.save(), sum_of(10).save());
  EXPECT_EQ(copy.rows(), 15);
}

TEST(Accumulator, OneWithNoChunkMergesOnEitherSide) {
  EXPECT_EQ(Accumulator(sum).merge(sum_of(9)).save(), sum_of(9).save());
  EXPECT_EQ(sum_of(9).merge(Accumulator(sum, {.offset = 9})).save(), sum_of(9).save());
  EXPECT_EQ(
      Accumulator::load(Accumulator(sum).save()).merge(sum_of(9, {.dtype = DType::float64})).result_dtype(),
      DType::float64);
}

TEST(Accumulator, RefusesWhatOnePassCannotGive) {
  expect_error(ErrorKind::value, {"var needs two passes", "second_pass"}, [] { Accumulator{var}; });
  expect_error(ErrorKind::value, {"std needs two passes"}, [] { Accumulator{Op::std}; });
  expect_error(ErrorKind::value, {"must be a mean, not a sum"}, [] { (void)sum_of(3).second_pass(var); });
  const std::vector<float> values = noise(6);
  const Accumulator first = Accumulator(mean).add(on_cpu(), values);
  expect_error(ErrorKind::value, {"only var and std"}, [&] { (void)first.second_pass(norm); });
  expect_error(ErrorKind::value, {"has had 2 rows, but the first had 6"},
               [&] { (void)first.second_pass(var).add(on_cpu(), view(values.data(), {2})).result<float>(); });
  const Accumulator other = Accumulator(mean).add(on_cpu(), std::vector<float>(6));
  expect_error(ErrorKind::value, {"different means"},
               [&] { first.second_pass(var).merge(other.second_pass(var)); });
}

TEST(Accumulator, RefusesResultsThatLackTheEarlierRows) {
  std::vector<float> values = noise(4);
  expect_error(ErrorKind::value, {"a result needs the rows from 0", "start at 7"},
               [] { (void)sum_of(3, {.offset = 7}).result<float>(); });
  expect_error(ErrorKind::value, {"a scan needs the rows from 0"},
               [&] { sum_of(3, {.offset = 7}).scan(on_cpu(), values, values); });
  expect_error(ErrorKind::value, {"no chunk"}, [] { (void)Accumulator(sum).result<float>(); });
  expect_error(ErrorKind::shape, {"needs an initial value"},
               [&] { (void)Accumulator(min).add(on_cpu(), view(values.data(), {0})).result<float>(); });
}

TEST(Accumulator, RefusesToMergeWhatDoesNotFit) {
  const auto refuses = [](const Accumulator& other, const std::vector<std::string>& phrases) {
    expect_error(ErrorKind::value, phrases, [&] { sum_of(4).merge(other); });
  };
  refuses(sum_of(4), {"from 0 up to 4 and those from 0 up to 4 are not adjacent", "offset"});
  refuses(sum_of(4, {.offset = 5}), {"from 5 up to 9"});
  refuses(Accumulator(max, {.offset = 4}), {"the sum of float32 (rows,)", "the max"});
  refuses(sum_of(4, {.offset = 4, .dtype = DType::float64}), {"into float32", "into float64"});
  refuses(sum_of(4, {.offset = 4, .initial = 0.5}), {"from 0.5"});
  refuses(sum_of(4, {.offset = 4, .skip_nan = true}), {"skipping NaNs"});
}

TEST(Accumulator, ARefusedChunkChangesNothing) {
  std::vector<float> values = noise(6);
  std::vector<double> wide(6);
  Accumulator accumulator = sum_of(5);
  expect_error(ErrorKind::type, {"float64 (6,)", "earlier ones were float32 (rows,)"},
               [&] { accumulator.add(on_cpu(), wide); });
  expect_error(ErrorKind::shape, {"(3, 2)"}, [&] { accumulator.add(on_cpu(), view(values, {3, 2})); });
  expect_error(ErrorKind::shape, {"needs a leading one"},
               [&] { accumulator.add(on_cpu(), view(values.data(), {})); });
  expect_error(ErrorKind::type, {"out is float64", "gives float32"},
               [&] { accumulator.scan(on_cpu(), values, wide); });
  expect_error(ErrorKind::overlap, {"overlaps"},
               [&] { accumulator.scan(on_cpu(), view(values.data(), {5}), view(values.data() + 1, {5})); });
  expect_error(ErrorKind::shape, {"out has shape (6,)"}, [&] { accumulator.result(on_cpu(), values); });
  expect_error(ErrorKind::type, {"out is float64"}, [&] { (void)accumulator.result<double>(); });
  EXPECT_EQ(accumulator.save(), sum_of(5).save());
}

TEST(Accumulator, ASecondPassOfRealNumbersRefusesAComplexMean) {
  const std::vector<float> values = noise(8);
  Accumulator first(mean, {.dtype = DType::complex64});
  first.add(on_cpu(), view(values, {4, 2}));
  expect_error(ErrorKind::type, {"taken as complex64", "needs a real mean"},
               [&] { (void)first.second_pass(var); });
}

TEST(Accumulator, RefusesBadOptions) {
  std::vector<float> values = noise(8);
  const auto cube = view(values, {2, 2, 2});
  expect_error(ErrorKind::value, {"offset is -1"}, [] { sum_of(1, {.offset = -1}); });
  expect_error(ErrorKind::shape, {"2^63 - 1"}, [] { sum_of(2, {.offset = INT64_MAX - 1}); });
  expect_error(ErrorKind::shape, {"2^63 - 1"},
               [&] { Accumulator(sum, {.axes = AxisSet(), .offset = INT64_MAX / 4}).add(on_cpu(), cube); });
  expect_error(ErrorKind::value, {"mean takes no initial"}, [] { Accumulator(mean, {.initial = 1}); });
  expect_error(ErrorKind::axis, {"leave out axis 0"},
               [&] { Accumulator(sum, {.axes = {-1}}).add(on_cpu(), cube); });
  expect_error(ErrorKind::axis, {"twice"}, [&] { Accumulator(sum, {.axes = {0, -3}}).add(on_cpu(), cube); });
  expect_error(ErrorKind::axis, {"axis 0 or along all"},
               [&] { Accumulator(sum, {.axes = {0, 1}}).scan(on_cpu(), cube, cube); });
  expect_error(ErrorKind::value, {"norm has no scan"}, [&] { Accumulator(norm).scan(on_cpu(), cube, cube); });
}

}  // namespace
}  // namespace treefold::test
