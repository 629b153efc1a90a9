// Users' operators and types on segments and keys.
#pragma once

#include <algorithm>
#include <functional>
#include <iterator>

#include "custom/operator_tests.hpp"

namespace treefold::test {

// Lengths on both sides of a run, a piece and a group of pieces, for every size of element.
inline std::vector<std::int64_t> awkward_offsets() {
  std::vector<std::int64_t> offsets = {0};
  for (const int length : {3, 0, 1, 33, 1025, 0, 0, 64, 1024, 35'001, 2, 700, 2049, 5, 31, 32, 0})
    offsets.push_back(offsets.back() + length);
  return offsets;
}

// What every call should give for `values`, which has `features` for each element of `offsets`.
template <class T>
struct SegmentResults {
  template <class Operator>
  SegmentResults(const std::vector<T>& values, const std::vector<std::int64_t>& offsets,
                 std::int64_t features, const T& start, const Operator& op)
      : before(values) {
    for (std::size_t segment = 0; segment + 1 < offsets.size(); ++segment) {
      keys.resize(offsets[segment + 1], static_cast<std::int16_t>(segment));
      for (std::int64_t feature = 0; feature < features; ++feature) {
        std::vector<T> line;
        for (std::int64_t i = offsets[segment]; i < offsets[segment + 1]; ++i)
          line.push_back(values[i * features + feature]);
        tree_scan(line.data(), std::ssize(line), op);
        totals.push_back(line.empty() ? start : line.back());
        if (!line.empty()) run_totals.push_back(line.back());
        for (std::int64_t i = 0; i < std::ssize(line); ++i)
          before[(offsets[segment] + i) * features + feature] = i == 0 ? start : op(start, line[i - 1]);
      }
    }
  }

  std::vector<std::int16_t> keys;
  std::vector<T> totals;  // with `start` as the fill
  std::vector<T> run_totals;
  std::vector<T> before;  // with `start` as the initial value
};

template <class T, class Operator>
void check_segments(const Executor& executor, const Operator& op, const std::function<T()>& draw) {
  const std::vector<std::int64_t> host_offsets = awkward_offsets();
  const std::int64_t segments = std::ssize(host_offsets) - 1;
  for (const std::int64_t features : {1, 3}) {
    const Dims shape = {host_offsets.back(), features};
    std::vector<T> host_values;
    std::generate_n(std::back_inserter(host_values), element_count(shape), draw);
    const T start = draw();
    const SegmentResults<T> expected(host_values, host_offsets, features, start, op);
    const auto values = to_device(executor, host_values, shape);
    const auto offsets = to_device(executor, host_offsets);
    const auto keys = to_device(executor, expected.keys);
    const auto expect = [&](const char* call, const std::vector<T>& results, const auto& queue) {
      Buffer<T> out(executor, {std::ssize(results) / features, features});
      const std::vector<std::uint8_t> junk(out.size_bytes(), 0xa5);
      out.copy_from_host(junk.data(), junk.size());
      queue(out);
      EXPECT_TRUE(same_bits(out.to_vector(), results)) << call << " of " << features << " features";
    };
    expect("segment_reduce", expected.totals,
           [&](Buffer<T>& out) { segment_reduce(executor, values, offsets, out, op, {.fill = start}); });
    expect("scatter_reduce", expected.totals,
           [&](Buffer<T>& out) { scatter_reduce(executor, values, keys, out, op, {.fill = start}); });
    expect("a grouping", expected.totals, [&](Buffer<T>& out) {
      scatter_reduce(executor, values, Grouping(executor, keys, segments), out, op, {.fill = start});
    });
    expect("reduce_by_key", expected.run_totals, [&](Buffer<T>& out) {
      Buffer<std::int16_t> run_keys(executor, {out.shape()[0]});
      EXPECT_EQ(reduce_by_key(executor, keys, values, run_keys, out, op), out.shape()[0]);
    });
    expect("segment_scan", expected.before, [&](Buffer<T>& out) {
      segment_scan(executor, values, offsets, out, op, {.exclusive = true, .initial = start});
    });
    expect("scan_by_key", expected.before, [&](Buffer<T>& out) {
      scan_by_key(executor, keys, values, out, op, {.exclusive = true, .initial = start});
    });
  }
}

template <class T, class Operator>
void check_segments(const Executor& executor, const Operator& op) {
  Random random(sizeof(T));
  check_segments<T>(executor, op, [&] { return random_value<T>(random); });
}

TEST_P(Custom, SegmentsGetTheTreeAndOnlyRealElements) {
  Random random(2);
  auto saw_stranger = to_device(executor(), std::array{0U});
  check_segments<std::uint64_t>(executor(), UsersHash{{saw_stranger.data()}},
                                [&] { return Hash::seal(random.bits() >> 1); });
  EXPECT_EQ(saw_stranger.to_vector()[0], 0U);
}

TEST_P(Custom, SegmentsOfAnOddSizedType) { check_segments<Pixel>(executor(), Blend{}); }
TEST_P(Custom, SegmentsOfATypeWithNoDefaultConstructor) {
  check_segments<Matrix<3>>(executor(), MatrixProduct<3>{});
}
TEST_P(Custom, SegmentsOfTheLargestType) { check_segments<Wide>(executor(), MixWide{}); }

struct Difference {
  TREEFOLD_HOST_DEVICE double operator()(double a, double b) const { return a - b; }
};

TEST_P(Custom, SegmentsConvertTheirValuesAndRunBackwards) {
  const auto values = to_device(executor(), std::array{1.0F, 2.0F, 0x1p25F, 8.0F, 3.0F});
  Buffer<double> out(executor(), {5});
  segment_scan(executor(), values, to_device(executor(), std::array{0, 3, 5}), out, Difference{},
               {.reverse = true});
  EXPECT_EQ(out.to_vector(), (std::vector{0x1p25 - 3, 0x1p25 - 2, 0x1p25, -5.0, 3.0}));
}

TEST_P(Custom, SegmentsThatMayBeEmptyNeedAResult) {
  Buffer<Pixel> values(executor(), {4});
  Buffer<Pixel> out(executor(), {1});
  expect_error(ErrorKind::value, {"segment_reduce", "fill", "identity()"}, [&] {
    segment_reduce(executor(), values, to_device(executor(), std::array{0, 4}), out, Blend{});
  });
  expect_error(ErrorKind::value, {"offsets[1] is 5"}, [&] {
    segment_reduce(executor(), values, to_device(executor(), std::array{0, 5}), out, Blend{},
                   {.fill = Pixel{}});
    executor().wait();
  });
}

}  // namespace treefold::test
