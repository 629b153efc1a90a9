// Segments, runs of keys and scattered groups, over mixes of lengths.
#include "support/ragged_check.hpp"

namespace treefold::test {
namespace {

constexpr std::int64_t two_to_20 = 1 << 20;

using RaggedLengths = RaggedTest;
TREEFOLD_ON_EVERY_BACKEND(RaggedLengths);

TEST_P(RaggedLengths, EveryMixInFloat32) {
  std::uint64_t seed = 0;
  for (const Lengths& lengths : length_mixes())
    check_every_call({.each = {.seed = ++seed}, .lengths = lengths});
}

// Runs and pieces are longer for small accumulators, and an exact operator may take another route.
TEST_P(RaggedLengths, EveryMixWithOtherAccumulators) {
  const std::vector<Case> kinds = {{.in = float16},
                                   {.in = float64},
                                   {.in = complex128},
                                   {.op = Op::argmax},
                                   {.in = uint8, .out = uint8},
                                   {.op = Op::var},
                                   {.op = Op::min, .in = int32}};
  std::uint64_t seed = 0;
  for (const Lengths& lengths : length_mixes()) {
    for (Case each : kinds) {
      each.seed = ++seed;
      check({.each = each, .lengths = lengths, .spare = 3});
      each.form = seed % 2 == 0 ? inclusive : exclusive;
      each.reverse = seed % 3 == 0;
      if (each.is_offered()) check({.each = each, .lengths = lengths, .spare = 3});
    }
  }
}

TEST_P(RaggedLengths, EveryShortLengthAlone) {
  for (std::int64_t length = 0; length <= 70; ++length) {
    for (const Form form : every_form)
      check({.each = {.form = form, .reverse = form == exclusive}, .lengths = {length}, .spare = length % 5});
  }
}

TEST_P(RaggedLengths, ALongLineAtEveryAlignment) {
  for (std::int64_t start = 0; start < 9; ++start) {
    for (const Form form : {reduction, inclusive}) {
      check({.each = {.form = form}, .lengths = {start, 2048 + start, 1024}});
      check({.each = {.form = form, .in = float16}, .lengths = {1019 + start, 2049}});
    }
  }
}

TEST_P(RaggedLengths, AroundAGroupOfPieces) {
  const Lengths lengths = around_powers(8192, 32'768);
  check_every_call({.lengths = lengths});
  for (const Form form : every_form)
    check({.each = {.form = form, .in = complex128, .reverse = form == exclusive}, .lengths = lengths});
}

TEST_P(RaggedLengths, NoLinesOrNoValues) {
  for (const Lengths& lengths : {Lengths(), Lengths{0}, repeated(0, 5), repeated(0, 4100)}) {
    for (const std::int64_t spare : {0, 3}) {
      for (const Op op : {Op::sum, Op::min, Op::argmax, Op::var, Op::count})
        check_every_call({.each = {.op = op}, .lengths = lengths, .spare = spare});
      check_every_call({.lengths = lengths, .features = {3}, .spare = spare});
    }
  }
}

TEST_P(RaggedLengths, MuchThatIsSpare) {
  for (const std::int64_t spare : {1, 31, 1024, 5001})
    check_every_call({.lengths = short_mix(spare), .spare = spare});
}

using RaggedGiants = RaggedTest;
TREEFOLD_ON_EVERY_BACKEND(RaggedGiants);

TEST_P(RaggedGiants, OneAtAnOddStart) {
  const Lengths lengths = {3, 0, 1030, two_to_20 + 1077, 2};
  for (const By by : {By::offsets, By::runs, By::keys}) check({.by = by, .lengths = lengths});
  check({.each = {.form = inclusive}, .lengths = lengths});
  check({.by = By::runs, .each = {.form = exclusive, .reverse = true}, .lengths = lengths});
  check({.each = {.op = Op::argmin}, .lengths = lengths});
  check({.each = {.form = exclusive, .in = float64}, .lengths = lengths});
}

TEST_P(RaggedGiants, BackToBack) {
  for (const Form form : {reduction, inclusive})
    check({.each = {.form = form}, .lengths = around_powers(two_to_20, two_to_20)});
}

TEST_P(RaggedGiants, WithFeatures) {
  for (const Form form : {reduction, inclusive})
    check({.each = {.form = form}, .lengths = {5, two_to_20 / 4 + 300, 33'000}, .features = {3}});
}

TEST_P(RaggedGiants, MoreLinesThanSixteenBitsCount) {
  for (const By by : {By::offsets, By::runs, By::keys})
    check({.by = by, .lengths = uniform_lengths(100'000, 0, 3)});
}

}  // namespace
}  // namespace treefold::test
