// The suite's own footing: the reference is the definition, the data shows faults, and the guards notice
// them.
#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/check.hpp"
#include "support/data.hpp"
#include "support/hash_operator.hpp"
#include "support/order.hpp"
#include "support/reference.hpp"

namespace treefold::test {
namespace {

TEST(Harness, TheRecursionBracketsAsDefined) {
  const std::vector<std::string> letters = {"a", "b", "c", "d", "e", "f", "g"};
  const auto bracket = [](const std::string& a, const std::string& b) { return "(" + a + b + ")"; };
  EXPECT_EQ(tree_reduce(letters.data(), 5, bracket), "(((ab)(cd))e)");
  EXPECT_EQ(tree_reduce(letters.data(), 7, bracket), "(((ab)(cd))((ef)g))");
}

TEST(Harness, TheScanFormEqualsTheRecursionOnEveryPrefix) {
  Random random(1);
  std::vector<std::uint64_t> line(1100);
  for (std::uint64_t& value : line) value = random.bits();
  std::vector<std::uint64_t> scanned = line;
  tree_scan(scanned.data(), std::ssize(scanned), Hash::combine);
  for (std::int64_t i = 0; i < std::ssize(line); ++i)
    ASSERT_EQ(scanned[i], tree_reduce(line.data(), i + 1, Hash::combine)) << i;
}

TEST(Harness, TheDataTellsALoopFromTheTree) {
  const Case call = {.form = inclusive, .in = float64, .shape = {1000}};
  std::vector<double> looped = to_doubles(make_input(call));
  std::partial_sum(looped.begin(), looped.end(), looped.begin());
  const std::vector<double> tree = to_doubles(reference(call, make_input(call)));
  EXPECT_GT(std::inner_product(tree.begin(), tree.end(), looped.begin(), 0, std::plus{}, std::not_equal_to{}),
            500);
}

TEST(Harness, ProductsNeitherOverflowNorVanish) {
  for (const DType type : real_types) {
    const Case call = {.form = inclusive, .op = Op::prod, .in = type, .shape = {200'000}};
    for (const double product : to_doubles(reference(call, make_input(call))))
      ASSERT_TRUE(std::abs(product) > 0.01 && std::abs(product) < 100) << name(type) << ' ' << product;
  }
}

TEST(Harness, LinesDifferInTheirTruthAndInTheirWinner) {
  for (const Op op : {Op::any, Op::all, Op::argmin, Op::argmax}) {
    const Case call = {.op = op, .in = int8, .shape = {100, 1000}, .axes = Dims{1}};
    const std::vector<double> results = to_doubles(reference(call, make_input(call)));
    EXPECT_LT(std::ranges::count(results, results[0]), 80) << name(op);
  }
}

TEST(Harness, TheHashNoticesPadding) {
  for (const std::uint64_t padding : {std::uint64_t{0}, ~std::uint64_t{0}, Hash::of_nothing}) {
    std::uint32_t saw_stranger = 0;
    const Hash hash = {&saw_stranger};
    const std::uint64_t total = hash(Hash::seal(scramble(1)), Hash::seal(scramble(2)));
    EXPECT_EQ(saw_stranger, 0U);
    hash(total, padding);
    EXPECT_EQ(saw_stranger, 1U);
  }
}

void run_with_fault(const Launch& fault) {
  const Case call = {.form = inclusive, .shape = {4}, .out_layout = {.strides = {2}}};
  run(on_cpu(), call, make_input(call), fault);
}

void spoil(const AnyView& view, std::int64_t byte) {
  static_cast<char*>(view.handle)[view.byte_offset + byte] ^= 1;
}

TEST(Harness, StrayWritesAndWrongResultsAreReported) {
  for (const int byte : {-1, 4, 28}) {
    EXPECT_NONFATAL_FAILURE(run_with_fault([&](auto&, auto& out) { spoil(out, byte); }),
                            "outside out's elements, at byte " + std::to_string(byte));
  }
  EXPECT_NONFATAL_FAILURE(run_with_fault([](auto& in, auto&) { spoil(in, 5); }), "changed in, at byte 5");
  EXPECT_NONFATAL_FAILURE(check(on_cpu(), {}, numbers(float32, {-0.0}), numbers(float32, {0.0})),
                          "1 of 1 wrong, from () to (); the first is 0x80000000, expected 0x00000000");
}

}  // namespace
}  // namespace treefold::test
