// `transform_reduce` and `transform_scan`.
#pragma once

#include <cmath>
#include <numbers>

#include "custom/fixture.hpp"
#include "support/placed_array.hpp"

namespace treefold::test {

struct LeibnizTerm {
  TREEFOLD_HOST_DEVICE double operator()(std::int64_t i) const {
    return (i % 2 == 0 ? 4.0 : -4.0) / static_cast<double>(2 * i + 1);
  }
};
struct Times {
  TREEFOLD_HOST_DEVICE float operator()(float a, float b) const { return a * b; }
};
struct Plus {
  TREEFOLD_HOST_DEVICE float operator()(float a, float b) const { return a + b; }
};
struct Square {
  TREEFOLD_HOST_DEVICE std::uint64_t operator()(std::int64_t i) const {
    return static_cast<std::uint64_t>(i) * i;
  }
};
struct Brightness {
  TREEFOLD_HOST_DEVICE std::uint8_t operator()(Pixel pixel) const {
    return pixel.channel[0] / 2 + pixel.channel[2] / 2;
  }
};

TEST_P(Custom, ASeriesIsTheSumOfItsTerms) {
  for (const std::int64_t n : {0, 1, 2, 511, 4097, 100'003, 3'000'001}) {
    std::vector<double> terms(n);
    for (std::int64_t i = 0; i < n; ++i) terms[i] = LeibnizTerm{}(i);
    EXPECT_EQ(transform_reduce(executor(), n, LeibnizTerm{}, sum),
              n == 0 ? 0 : tree_reduce(terms.data(), n, std::plus{}))
        << n;
    Buffer<double> partial_sums(executor(), {n});
    transform_scan(executor(), n, partial_sums, LeibnizTerm{}, sum);
    tree_scan(terms.data(), n, std::plus{});
    EXPECT_TRUE(same_bits(partial_sums.to_vector(), terms)) << n;
  }
}

// The constant is the recursive definition's, which takes too long to work out in every run.
TEST_P(Custom, ABillionTermsOfLeibniz) {
  const double pi = transform_reduce(executor(), 1'000'000'000, LeibnizTerm{}, sum);
  EXPECT_EQ(pi, 0x1.921fb5421d101p+1);
  EXPECT_NEAR(pi, std::numbers::pi - 1e-9, 1e-14);
}

TEST_P(Custom, ARangePast32Bits) {
  if (GetParam().space == Space::host && GetParam().cpu.threads != 7)
    GTEST_SKIP() << "once on the CPU is enough";
  constexpr std::uint64_t n = (1ULL << 32) + 12'345;
  __extension__ using Exact = unsigned __int128;
  EXPECT_EQ(transform_reduce(executor(), n, Square{}, sum),
            static_cast<std::uint64_t>(Exact{n - 1} * n * (2 * n - 1) / 6));
}

// With a built-in sum and with the user's own, into which a compiler would gladly fuse the product.
TEST_P(Custom, AProductIsRoundedBeforeItIsAdded) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    const Case call =
        random_geometry(random, random.pick(std::array{reduction, inclusive}), float32, float32, 100'000);
    const Array a = make_input(call);
    PlacedArray b(
        executor(), make_input({.shape = call.shape, .seed = ~call.seed}),
        random.chance(0.5) ? call.in_layout : random_layout(random, call.shape, Repeats::sometimes));
    const auto check_with = [&](const auto& op) {
      const Array actual = test::run(executor(), call, a, [&](const AnyView& in, const AnyView& out) {
        const auto pairs = zip(typed<const float>(in), typed<float>(b.view()));
        if (call.form == reduction)
          return transform_reduce(executor(), pairs, typed<float>(out), Times{}, op,
                                  reduce_options<float>(call));
        transform_scan(executor(), pairs, typed<float>(out), Times{}, op, scan_options<float>(call));
      });
      expect_same_bits("a * b as " + describe(call), actual, dot_reference(call, a, b.placed_values()));
    };
    check_with(sum);
    check_with(Plus{});
  }
}

// Or the test above would show nothing.
TEST(CustomFlags, LetTheHostFuse) {
#ifndef __FP_FAST_FMAF
  GTEST_SKIP() << "this processor has no fused multiply-add";
#endif
  const volatile float x = 1 + 0x1p-12F;
  EXPECT_EQ(Plus{}(Times{}(x, x), -1), 0x1p-11F + 0x1p-24F);
}

TEST_P(Custom, AFunctionFeedsEachKindOfBuiltInOperator) {
  Random random(2);
  const auto pixels = random_values<Pixel>(random, 20'001);
  const auto in = to_device(executor(), pixels);
  std::vector<std::uint8_t> levels(pixels.size());
  std::ranges::transform(pixels, levels.begin(), Brightness{});
  EXPECT_EQ(transform_reduce(executor(), in, Brightness{}, argmax),
            std::ranges::max_element(levels) - levels.begin());
  EXPECT_EQ(transform_reduce<float>(executor(), in, Brightness{}, mean),
            reduce<float>(on_cpu(), levels, mean));

  Buffer<std::uint8_t> darkest(executor(), in.shape());
  transform_scan(executor(), in, darkest, Brightness{}, treefold::min, {.exclusive = true});
  scan(on_cpu(), levels, levels, treefold::min, {.exclusive = true});
  EXPECT_EQ(darkest.to_vector(), levels);
}

TEST_P(Custom, BadTransformsNameTheirCause) {
  Buffer<float> three(executor(), {3});
  Buffer<float> four(executor(), {4});
  Buffer<double> out(executor(), {4});
  expect_error(ErrorKind::value, {"count is -1"},
               [&] { transform_reduce(executor(), -1, LeibnizTerm{}, sum); });
  expect_error(ErrorKind::value, {"18446744073709551615"},
               [&] { transform_reduce(executor(), SIZE_MAX, LeibnizTerm{}, sum); });
  expect_error(ErrorKind::shape, {"(4,)", "(5,)"},
               [&] { transform_scan(executor(), 5, out, LeibnizTerm{}, sum); });
  expect_error(ErrorKind::shape, {"(3,)", "(4,)", "broadcast"},
               [&] { transform_reduce(executor(), zip(three, four), Times{}, sum); });
}

}  // namespace treefold::test
