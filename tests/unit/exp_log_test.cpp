// The library's exp and log against the maths library's, in a wider type.
#include "treefold/core/exp_log.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "support/random.hpp"

namespace treefold::test {
namespace {

using detail::exp_of_nonpositive;
using detail::log_of_one_plus;

template <class T, class Wide>
double ulps(T found, Wide exact) {
  using Limits = std::numeric_limits<T>;
  const int exponent =
      std::max(exact == 0 ? Limits::min_exponent - 1 : std::ilogb(exact), Limits::min_exponent - 1);
  return static_cast<double>(std::ldexp(std::abs(found - exact), Limits::digits - 1 - exponent));
}

// Over every 127th float, since all of them would take a minute.
template <class Error>
double worst_over_floats(float greatest, const Error& error) {
  double worst = 0;
  for (std::uint32_t bits = 0; bits <= std::bit_cast<std::uint32_t>(greatest); bits += 127)
    worst = std::max(worst, error(std::bit_cast<float>(bits)));
  return worst;
}

// Half of the draws are uniform up to `uniform`, and half have a uniform exponent.
template <class Error>
double worst_over_doubles(double uniform, int greatest_exponent, const Error& error) {
  Random random(1);
  double worst = 0;
  for (int i = 0; i < 1'000'000; ++i) {
    const double unit = random.unit();
    worst = std::max({worst, error(uniform * unit),
                      error(std::ldexp(1 + unit, static_cast<int>(random.between(-70, greatest_exponent))))});
  }
  return worst;
}

TEST(ExpLog, ExpIsWithinTwoUlp) {
  const double single =
      worst_over_floats(110, [](float x) { return ulps(exp_of_nonpositive(-x), std::exp(-double{x})); });
  const double twice = worst_over_doubles(
      750, 10, [](double x) { return ulps(exp_of_nonpositive(-x), std::exp(-static_cast<long double>(x))); });
  EXPECT_TRUE(single > 0.4 && single <= 2) << single;
  EXPECT_TRUE(twice > 0.4 && twice <= 2) << twice;
}

TEST(ExpLog, LogIsWithinTwoUlp) {
  const double single =
      worst_over_floats(0x1p100F, [](float t) { return ulps(log_of_one_plus(t), std::log1p(double{t})); });
  const double twice = worst_over_doubles(
      4, 99, [](double t) { return ulps(log_of_one_plus(t), std::log1p(static_cast<long double>(t))); });
  EXPECT_TRUE(single > 0.4 && single <= 2) << single;
  EXPECT_TRUE(twice > 0.4 && twice <= 2) << twice;
}

TEST(ExpLog, TheEndsAreExact) {
  EXPECT_EQ(exp_of_nonpositive(-0.0F), 1);
  EXPECT_EQ(exp_of_nonpositive(-std::numeric_limits<float>::infinity()), 0);
  EXPECT_EQ(exp_of_nonpositive(std::numeric_limits<double>::quiet_NaN()), 0);
  EXPECT_EQ(log_of_one_plus(0.0), 0);
}

}  // namespace
}  // namespace treefold::test
