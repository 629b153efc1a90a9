#include "findings/knowledge.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace treefold::check {
namespace {

TEST(Knowledge, MergesAsAPlainMapDoes) {
  std::mt19937_64 random(1);
  std::vector<std::pair<Knowledge, std::map<std::uint64_t, Time>>> clocks(12);
  for (int step = 0; step < 1500; ++step) {
    auto& [clock, plain] = clocks[random() % clocks.size()];
    if (step % 3 == 0) {
      const auto [other_clock, other_plain] = clocks[random() % clocks.size()];
      clock |= other_clock;
      for (const auto& [key, time] : other_plain) plain[key] = std::max(plain[key], time);
    } else {
      const std::uint64_t key = random() % 16 << random() % 60;
      const auto time = static_cast<Time>(1 + random() % 100);
      clock |= Knowledge(key, time);
      plain[key] = std::max(plain[key], time);
    }
    for (const auto& [key, time] : plain) ASSERT_EQ(clock[key], time);
    ASSERT_EQ(clock[1000], 0U);
  }
}

TEST(Knowledge, AClockThatLearnsALaterOneSharesIt) {
  Knowledge earlier;
  for (std::uint64_t key = 0; key < 100; ++key) earlier |= Knowledge(key, 1);
  Knowledge later = earlier;
  later |= Knowledge(7, 2);
  later |= Knowledge(1000, 1);
  earlier |= later;
  EXPECT_TRUE(earlier.is_same_as(later));
}

}  // namespace
}  // namespace treefold::check
