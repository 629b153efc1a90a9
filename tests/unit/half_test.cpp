// The library's 16-bit conversions, for every bit pattern in both directions, against the tests' own.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "support/halves.hpp"
#include "treefold/core/convert.hpp"

namespace treefold::test {
namespace {

template <class Half>
void expect_exact_widening(const HalfFormat& format) {
  for (std::uint32_t pattern = 0; pattern <= 0xffff; ++pattern) {
    const auto bits = static_cast<std::uint16_t>(pattern);
    const float actual = to_float(Half{bits});
    const float expected = format.decode(bits);
    ASSERT_TRUE(std::isnan(expected)
                    ? std::isnan(actual)
                    : std::bit_cast<std::uint32_t>(actual) == std::bit_cast<std::uint32_t>(expected))
        << std::hex << bits;
  }
}

// Rounding changes only at a midpoint, whose low 12 bits are zero in both formats. So the other floats fall
// in runs of 4095 with one answer, and the slow oracle need only see each run's ends.
void expect_right_rounding(const HalfFormat& format, const auto& narrow) {
  const auto oracle = [&](std::uint32_t bits) { return format.encode(std::bit_cast<float>(bits)); };
  for (std::uint32_t high = 0; high < 1U << 20; ++high) {
    const std::uint32_t first = high << 12;
    ASSERT_EQ(narrow(std::bit_cast<float>(first)).bits, oracle(first)) << std::hex << first;
    const std::uint16_t expected = oracle(first + 1);
    ASSERT_EQ(oracle(first + 0xfff), expected) << std::hex << first;
    std::uint32_t differences = 0;
    for (std::uint32_t low = 1; low <= 0xfff; ++low)
      differences |= narrow(std::bit_cast<float>(first + low)).bits ^ expected;
    ASSERT_EQ(differences, 0U) << "in the run after " << std::hex << first;
  }
}

TEST(Half, TheOracleKnowsTheLandmarks) {
  EXPECT_EQ(float16_format.decode(0x3c00), 1);
  EXPECT_EQ(float16_format.decode(0xfbff), -65504);
  EXPECT_EQ(float16_format.decode(0x0001), 0x1p-24);
  EXPECT_EQ(float16_format.encode(65519), 0x7bff);
  EXPECT_EQ(float16_format.encode(65520), 0x7c00);
  EXPECT_EQ(float16_format.encode(2049), 0x6800);
  EXPECT_EQ(float16_format.encode(2051), 0x6802);
  EXPECT_EQ(float16_format.encode(-0x1p-25), 0x8000);
  EXPECT_EQ(bfloat16_format.decode(0x4049), 3.140625);
  EXPECT_EQ(bfloat16_format.encode(0x1p-133), 0x0001);
}

TEST(Half, EveryFloat16WidensExactly) { expect_exact_widening<Float16>(float16_format); }

TEST(Half, EveryBFloat16WidensExactly) { expect_exact_widening<BFloat16>(bfloat16_format); }

TEST(Half, EveryFloatRoundsToTheNearestFloat16) {
  expect_right_rounding(float16_format, [](float value) { return to_float16(value); });
}

TEST(Half, EveryFloatRoundsToTheNearestBFloat16) {
  expect_right_rounding(bfloat16_format, [](float value) { return to_bfloat16(value); });
}

}  // namespace
}  // namespace treefold::test
