// The six promises. Where they can, the tests compare the library with itself and not with the reference.
// The sixth also has the table in digests_test.cpp.
#include <algorithm>
#include <bit>
#include <cmath>
#include <thread>

#include "support/backends.hpp"
#include "support/data.hpp"
#include "support/placed_array.hpp"
#include "support/reference.hpp"
#include "support/report.hpp"

namespace treefold::test {
namespace {

using Promises = BackendTest;
TREEFOLD_ON_EVERY_BACKEND(Promises);

// A matrix with `line` as row or column 1, along `axis`, among unrelated lines.
Array embedded(const Array& line, std::int64_t lines, int axis) {
  const Dims shape = axis == 0 ? Dims{line.size(), lines} : Dims{lines, line.size()};
  Array matrix = make_input({.in = line.type, .shape = shape, .flavour = Flavour::non_finite});
  const Dims strides = row_major_strides(shape);
  const std::size_t width = size_of(line.type);
  for (std::int64_t i = 0, n = line.size(); i < n; ++i)
    std::memcpy(&matrix.bytes[(i * strides[axis] + strides[1 - axis]) * width], &line.bytes[i * width],
                width);
  return matrix;
}

TEST_P(Promises, OneBitsDoNotDependOnTheRunOrTheDevice) {
  for (const Form form : every_form) {
    const Case call = {.form = form, .shape = {300'001}};
    const Array input = make_input(call);
    const Array on_one_thread = test::run(on_cpu({.threads = 1}), call, input);
    for (int repeat = 0; repeat < 5; ++repeat) check(call, input, on_one_thread);
    for (const int threads : {2, 3, 16})
      test::check(on_cpu({.threads = threads}), call, input, on_one_thread);
  }
}

TEST_P(Promises, OneBitsDoNotDependOnLayoutOrAlignment) {
  Random random(1);
  for (const Form form : {reduction, inclusive}) {
    for (const std::optional<Dims>& axes : {std::optional<Dims>(), {Dims{0}}, {Dims{1}}, {Dims{2}}}) {
      Case call = {.form = form, .shape = {19, 70, 33}, .axes = axes};
      const Array input = make_input(call);
      const Array dense = run(call, input);
      for (int repeat = 0; repeat < 10; ++repeat) {
        call.in_layout = random_layout(random, call.shape, Repeats::never);
        call.out_layout = random_layout(random, call.out_shape(), Repeats::never);
        check(call, input, dense);
      }
    }
  }
}

TEST_P(Promises, OneBitsDoNotDependOnOtherLines) {
  for (const std::int64_t length : {3, 100, 1027, 20'001}) {
    const Array line = make_input({.shape = {length}});
    const Array alone = run({.shape = {length}}, line);
    for (const std::int64_t lines : {2, 5, 40}) {
      for (const int axis : {0, 1}) {
        const Array matrix = embedded(line, lines, axis);
        const Case call = {.shape = matrix.shape, .axes = Dims{axis}};
        expect_same_bits(describe(call), run(call, matrix).slice(1, 1), alone);
      }
    }
  }
}

TEST_P(Promises, OneBitsDoNotDependOnCallsFromOtherThreads) {
  std::vector<std::jthread> callers;
  callers.reserve(4);
  for (std::uint64_t caller = 0; caller < 4; ++caller) {
    callers.emplace_back([this, caller] {
      for (const Form form : every_form) {
        check({.form = form, .shape = {200'003}, .seed = caller});
        check({.form = form, .shape = {30'001, 5}, .axes = Dims{0}, .seed = caller});
      }
    });
  }
}

TEST_P(Promises, TwoEachScanElementIsTheReductionOfItsPrefix) {
  constexpr std::int64_t length = 70'001;
  Random random(2);
  std::vector<std::int64_t> counts = {1, 2, 3, 7, 1023, 1024, 1025, 16'384, 16'385, 65'535, length};
  while (counts.size() < 30) counts.push_back(random.between(1, length));
  for (const Op op : {Op::sum, Op::prod}) {
    for (const DType type : {float16, float32, float64, complex64}) {
      const Case scan = {.form = inclusive, .op = op, .in = type, .shape = {length}};
      const Array input = make_input(scan);
      const Array scanned = run(scan, input);
      for (const std::int64_t count : counts)
        check({.op = op}, input.slice(0, count), scanned.slice(count - 1, 1));
    }
  }
}

TEST_P(Promises, ThreeARunningSumNeverDecreasesAndStaysPutAtAZero) {
  constexpr std::int64_t length = 100'003;
  for (const DType type : real_types) {
    std::vector<double> terms = to_doubles(make_input({.in = type, .shape = {length}}));
    for (double& term : terms) term = std::max(term, 0.0);
    for (const bool reverse : {false, true}) {
      const Case call = {.form = inclusive, .in = type, .shape = {length}, .reverse = reverse};
      const std::vector<double> sums = to_doubles(run(call, numbers(type, terms)));
      for (std::int64_t step = 1; step < length; ++step) {
        const std::int64_t i = reverse ? length - 1 - step : step;
        const double before = sums[reverse ? i + 1 : i - 1];
        ASSERT_TRUE(terms[i] == 0 ? sums[i] == before : sums[i] >= before)
            << describe(call) << "\n  at " << i << std::hexfloat << ": " << before << " + " << terms[i]
            << " gave " << sums[i];
      }
      EXPECT_GT(reverse ? sums.front() : sums.back(), 1000);
    }
  }
}

TEST_P(Promises, FourAppendedZerosChangeNoSum) {
  for (const DType type : {bfloat16, float32, float64, complex64}) {
    for (const std::int64_t length : {1, 5, 1000, 1025, 20'001}) {
      const Case call = {.in = type, .shape = {length}};
      const Array line = make_input(call);
      const Array total = run(call, line);
      for (const std::int64_t zeros : {1, 23, 4096, 50'000}) {
        Array padded(type, {length + zeros});
        std::ranges::copy(line.bytes, padded.bytes.begin());
        check({}, padded, total);
      }
    }
  }
}

TEST_P(Promises, FiveTheErrorGrowsWithTheLogarithmOfTheLength) {
  for (const std::uint64_t length : {3, 1000, 300'001}) {
    // A loop fails the bound on equal terms: its roundings all lean one way.
    for (const Array& input : {make_input({.shape = {length}}), filled(float32, {length}, 0.1)}) {
      long double exact = 0;
      long double magnitudes = 0;
      for (const double term : to_doubles(input)) {
        exact += term;
        magnitudes += std::abs(term);
      }
      const auto levels = static_cast<long double>(std::bit_width(length - 1));
      const double total = to_doubles(run({.shape = {length}}, input))[0];
      EXPECT_LE(std::abs(total - exact), levels * 0x1p-24 * magnitudes) << "length " << length;
    }
  }
}

// WG21 P4016R0 deals a million doubles into lanes, reduces each lane and then the lanes, and prints the sums.
TEST_P(Promises, SixTheBitsAreThosePublishedInP4016R0) {
  constexpr std::int64_t count = 1'000'000;
  Array data(float64, {count + 128});  // with zeros to fill the last row
  std::uint64_t state = 0x243f6a8885a308d3;
  for (std::int64_t i = 0; i < count; ++i) {
    state = state * 6364136223846793005 + 1442695040888963407;
    data.set(i, static_cast<double>(state >> 11) * 0x1p-52 - 1);
  }
  for (const auto& [lanes, bits] :
       {std::pair(16, 0x40618f71f6379380U), std::pair(128, 0x40618f71f6379397U)}) {
    const std::int64_t rows = (count + lanes - 1) / lanes;
    const Case each_lane = {.in = float64, .shape = {rows, lanes}, .axes = Dims{0}};
    const Array dealt = data.slice(0, rows * lanes).reshaped(each_lane.shape);
    const Array published = bit_patterns(float64, {bits});
    check({}, run(each_lane, dealt), published);
    expect_same_bits("the reference",
                     reference({.in = float64, .shape = {lanes}}, reference(each_lane, dealt)), published);
  }
}

}  // namespace
}  // namespace treefold::test
