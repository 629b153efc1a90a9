// Users' operators and types in `reduce` and `scan`.
#pragma once

#include "custom/fixture.hpp"

namespace treefold::test {

struct UsersHash : Hash {
  [[nodiscard]] static std::uint64_t identity() { return of_nothing; }
};

TEST_P(Custom, AnOperatorGetsTheTreeAndOnlyRealElements) {
  Random random(1);
  auto saw_stranger = to_device(executor(), std::array{0U});
  const UsersHash hash = {{saw_stranger.data()}};
  for (int round = 0; round < 300; ++round) {
    Case call =
        random_geometry(random, random.pick(every_form), uint64, uint64, round % 30 == 0 ? 500'000 : 20'000);
    std::optional<std::uint64_t> initial;
    if (random.chance(0.3)) call.initial = *(initial = Hash::seal(random.bits() >> 1));
    const Array input = sealed_input(call);
    const Array actual = test::run(executor(), call, input, [&](const AnyView& in, const AnyView& out) {
      const auto from = typed<const std::uint64_t>(in);
      if (call.form == reduction)
        return reduce(executor(), from, typed<std::uint64_t>(out), hash, reduce_options(call, initial));
      scan(executor(), from, typed<std::uint64_t>(out), hash, scan_options(call, initial));
    });
    expect_same_bits("a user's hash as " + describe(call), actual, hash_reference(call, input));
  }
  EXPECT_EQ(saw_stranger.to_vector()[0], 0U);
}

// Along both axes of matrices that reach each strategy.
template <class T, class Operator>
void check_type(const Executor& executor, const Operator& op) {
  Random random(sizeof(T));
  for (const Dims& shape : {Dims{1, 1}, Dims{2, 9001}, Dims{1100, 37}, Dims{3001, 3}}) {
    const auto values = random_values<T>(random, element_count(shape));
    const auto in = to_device(executor, values, shape);
    const T initial = random_value<T>(random);
    for (const int axis : {0, 1}) {
      std::vector<T> totals;
      std::vector<T> before = values;
      for (std::int64_t index = 0; index < shape[1 - axis]; ++index) {
        const auto place = [&](std::int64_t i) {
          return axis == 0 ? i * shape[1] + index : index * shape[1] + i;
        };
        std::vector<T> line;
        line.reserve(shape[axis]);
        for (std::int64_t i = 0; i < shape[axis]; ++i) line.push_back(values[place(i)]);
        tree_scan(line.data(), shape[axis], op);
        totals.push_back(line.back());
        for (std::int64_t i = 0; i < shape[axis]; ++i)
          before[place(i)] = i == 0 ? initial : op(initial, line[i - 1]);
      }
      Buffer<T> reduced(executor, {shape[1 - axis]});
      Buffer<T> scanned(executor, shape);
      reduce(executor, in, reduced, op, {.axes = {axis}});
      scan(executor, in, scanned, op, {.axis = axis, .exclusive = true, .initial = initial});
      EXPECT_TRUE(same_bits(reduced.to_vector(), totals)) << to_string(shape) << " axis " << axis;
      EXPECT_TRUE(same_bits(scanned.to_vector(), before)) << to_string(shape) << " axis " << axis;
    }
  }
}

// The largest type that CUDA takes, and aligned more strictly than shared memory is.
struct alignas(32) Wide {
  std::uint64_t word[16];
};

struct MixWide {
  TREEFOLD_HOST_DEVICE Wide operator()(const Wide& a, const Wide& b) const {
    Wide mixed{};
    for (int i = 0; i < 16; ++i) mixed.word[i] = a.word[15 - i] + (b.word[i] ^ (b.word[i] >> 1));
    return mixed;
  }
};

TEST_P(Custom, AnOddSizedType) { check_type<Pixel>(executor(), Blend{}); }
TEST_P(Custom, ATypeWithNoDefaultConstructor) { check_type<Matrix<3>>(executor(), MatrixProduct<3>{}); }
TEST_P(Custom, TheLargestType) { check_type<Wide>(executor(), MixWide{}); }

TEST_P(Custom, NoElements) {
  Buffer<Pixel> none(executor(), {0});
  expect_error(ErrorKind::shape, {"empty", "initial value"}, [&] { reduce(executor(), none, Blend{}); });
  EXPECT_EQ(reduce(executor(), none, Blend{}, {.initial = Pixel{{7, 8, 9}}}).channel[2], 9);
  scan(executor(), none, none, Blend{});
  EXPECT_TRUE(
      same_bits(reduce(executor(), Buffer<Matrix<3>>(executor(), {0}), MatrixProduct<3>{}), Matrix<3>(1)));
}

TEST_P(Custom, BadCallsNameTheirCause) {
  Buffer<Pixel> four(executor(), {4});
  expect_error(ErrorKind::value, {"exclusive", "initial value", "identity()"},
               [&] { scan(executor(), four, four, Blend{}, {.exclusive = true}); });
  expect_error(ErrorKind::axis, {"axis 1"}, [&] { scan(executor(), four, four, Blend{}, {.axis = 1}); });
  expect_error(ErrorKind::overlap, {"3 bytes"},
               [&] { scan(executor(), view(four.data(), {3}), view(four.data() + 1, {3}), Blend{}); });
}

}  // namespace treefold::test
