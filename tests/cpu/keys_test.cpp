// The passes over keys, with tuning constants that give a few keys several threads and buckets.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "cpu/key_passes.hpp"
#include "cpu/splits.hpp"

namespace treefold::test {
namespace {

// Some are out of range, and one may be hot.
std::vector<std::int16_t> random_keys(Random& random, std::int64_t groups) {
  const std::int64_t hot = random.between(0, groups);
  const double heat = random.pick(std::array{0.0, 0.5, 0.95});
  std::vector<std::int16_t> keys(random.between(0, random.chance(0.5) ? 10 : 3000));
  for (auto& key : keys)
    key = static_cast<std::int16_t>(random.chance(heat) ? hot : random.between(-2, groups + 1));
  return keys;
}

template <class Index>
void check_random_sorts() {
  Random random(5);
  for (int trial = 0; trial < 500; ++trial) {
    const std::int64_t groups = random.between(0, random.chance(0.5) ? 10 : 500);
    const std::vector<std::int16_t> keys = random_keys(random, groups);
    const auto group_of = [&](Index i) { return detail::is_below(keys[i], groups) ? keys[i] : groups; };
    std::vector<Index> expected_order(keys.size());
    std::iota(expected_order.begin(), expected_order.end(), 0);
    std::ranges::sort(expected_order, {}, [&](Index i) { return std::pair(group_of(i), i); });
    std::vector<Index> expected_offsets(groups + 1);
    for (std::int64_t group = 0; group <= groups; ++group) {
      expected_offsets[group] = static_cast<Index>(
          std::ranges::lower_bound(expected_order, group, {}, group_of) - expected_order.begin());
    }

    std::vector<Index> order(keys.size(), -1);
    std::vector<Index> offsets(groups + 1, -1);
    const auto tuning = tiny_tuning(random);
    detail::cpu::sort_keys({"test",
                            {keys.data(), DType::int16},
                            std::ssize(keys),
                            groups,
                            detail::FaultKind::none,
                            {offsets.data(), dtype_of<Index>},
                            {order.data(), dtype_of<Index>}},
                           static_cast<int>(random.between(1, 5)), tuning);
    ASSERT_EQ(order, expected_order) << "trial " << trial;
    ASSERT_EQ(offsets, expected_offsets) << "trial " << trial;
  }
}

TEST(CpuKeys, EverySplitOfTheSortIsStable) { check_random_sorts<std::int32_t>(); }
TEST(CpuKeys, TheSortTakesWideIndices) { check_random_sorts<std::int64_t>(); }

TEST(CpuKeys, RunsMayCrossAnySplit) {
  Random random(6);
  for (int trial = 0; trial < 500; ++trial) {
    const std::vector<std::int16_t> keys = random_keys(random, 3);
    std::vector<std::int64_t> expected_offsets;
    std::vector<std::int16_t> expected_keys;
    for (std::int64_t i = 0; i < std::ssize(keys); ++i) {
      if (i > 0 && keys[i] == keys[i - 1]) continue;
      expected_offsets.push_back(i);
      expected_keys.push_back(keys[i]);
    }
    expected_offsets.push_back(std::ssize(keys));

    std::vector<std::int64_t> offsets(expected_offsets.size(), -1);
    std::vector<std::int16_t> run_keys(expected_keys.size(), -9);
    std::int64_t count = -1;
    const auto tuning = tiny_tuning(random);
    detail::cpu::find_runs({"test",
                            {keys.data(), DType::int16},
                            std::ssize(keys),
                            std::ssize(run_keys),
                            {offsets.data()},
                            {run_keys.data(), DType::int16},
                            &count},
                           static_cast<int>(random.between(1, 5)), tuning);
    ASSERT_EQ(count, std::ssize(expected_keys)) << "trial " << trial;
    ASSERT_EQ(offsets, expected_offsets) << "trial " << trial;
    ASSERT_EQ(run_keys, expected_keys) << "trial " << trial;
  }
}

}  // namespace
}  // namespace treefold::test
