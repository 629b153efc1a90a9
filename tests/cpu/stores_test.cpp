// Scans that write past the caches, which only some processors do, and only for large results.
#include <gtest/gtest.h>

#include <cstring>
#include <vector>

#include "cpu/instruction_sets.hpp"
#include "cpu/shapes.hpp"
#include "support/order.hpp"
#include "support/random.hpp"
#include "treefold/cpu/run_lines.hpp"
#include "treefold/cpu/vectors.hpp"

namespace treefold::test {
namespace {

using detail::cpu::Algorithm;

template <class T>
std::vector<T> numbers(std::int64_t count) {
  Random random(5);
  std::vector<T> drawn(count);
  for (T& number : drawn) number = static_cast<T>(random.signed_unit());
  return drawn;
}

template <class T>
void check_every_alignment() {
  constexpr std::int64_t length = 100'001;
  const detail::cpu::Tuning tuning = {.uncached_result_bytes = 0};
  const detail::Lines lines = dense_lines({length}, 0, Algorithm::scan);
  ASSERT_EQ(make_plan(lines, {Algorithm::scan, sizeof(T), 1}, tuning).stores,
            detail::cpu::Stores::past_caches);
  const std::vector<T> values = numbers<T>(length);
  std::vector<T> expected = values;
  tree_scan(expected.data(), length, detail::Sum<T>{});
  for (int offset = 0; offset < 5; ++offset) {
    std::vector<T> results(offset + length);
    const detail::Task<detail::Sum<T>, detail::Load<T>, detail::Store<T>> task = {
        {}, {values.data()}, {results.data() + offset}, {.start = 0}};
    detail::cpu::scan_lines(task, lines, detail::ScanKind::inclusive, 1 + offset % 3, tuning);
    EXPECT_TRUE(std::equal(expected.begin(), expected.end(), results.begin() + offset)) << offset;
  }
}

TEST(CpuStores, PastTheCachesAtAnyAlignment) {
  check_every_alignment<float>();
  check_every_alignment<double>();
}

// In place, no scan goes past the caches.
template <class T>
void check_against_in_place() {
  const auto values = numbers<T>((65 << 20) / sizeof(T) + 3);
  std::vector<T> expected = values;
  scan(on_cpu(), expected, expected, sum);
  for (const InstructionSet set : instruction_sets()) {
    std::vector<T> results(values.size());
    scan(on_cpu({.instruction_set = set}), values, results, sum);
    EXPECT_TRUE(results == expected) << "instruction set " << static_cast<int>(set);
  }
}

TEST(CpuStores, ALargeResultIsThatOfAScanInPlace) {
  check_against_in_place<float>();
  check_against_in_place<double>();
  check_against_in_place<std::complex<float>>();
  check_against_in_place<std::complex<double>>();
}

}  // namespace
}  // namespace treefold::test
