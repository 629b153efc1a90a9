// A processor uses only one of the orders in which a reduction reads memory, so both are called directly.
#include <gtest/gtest.h>

#include <vector>

#include "support/order.hpp"
#include "support/random.hpp"
#include "treefold/cpu/reduce_run.hpp"
#include "treefold/cpu/vectors.hpp"

namespace treefold::test {
namespace {

using detail::cpu::ReadOrder;

template <class T>
void check_sums(ReadOrder order) {
  const detail::Sum<T> op;
  Random random(3);
  for (const std::int64_t count : {1, 127, 2047, 2048, 4095, 4096, 4097, 8192, 70'001}) {
    std::vector<T> values(count);
    for (T& value : values) value = static_cast<T>(random.between(-1'000'000, 1'000'000)) / 7;
    std::vector<T> prefixes = values;
    tree_scan(prefixes.data(), count, op);

    std::vector<T> partials(count);
    EXPECT_EQ(detail::cpu::reduce_tree(op, values.data(), count, partials.data(), order), prefixes.back())
        << count;
    EXPECT_EQ(detail::cpu::reduce_tree(op, values.data(), count, values.data(), order), prefixes.back())
        << count << " in place";
  }
}

TEST(ReadOrder, PagesSideBySideGiveTheTree) {
  check_sums<float>(ReadOrder::pages_side_by_side);
  check_sums<double>(ReadOrder::pages_side_by_side);
}

TEST(ReadOrder, OnePrefetchedStreamGivesTheTree) {
  check_sums<float>(ReadOrder::one_prefetched_stream);
  check_sums<double>(ReadOrder::one_prefetched_stream);
}

}  // namespace
}  // namespace treefold::test
