// Segments, runs of keys and scattered groups, over mixes of lengths, features and layouts.
#include "support/data.hpp"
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

using RaggedLayouts = RaggedTest;
TREEFOLD_ON_EVERY_BACKEND(RaggedLayouts);

TEST_P(RaggedLayouts, Features) {
  for (const Dims& features : {Dims{0}, Dims{1}, Dims{2}, Dims{3}, Dims{5}, Dims{8}, Dims{9}, Dims{64},
                               Dims{2, 3}, Dims{3, 0, 2}, Dims{1, 4, 1}}) {
    const auto seed = static_cast<std::uint64_t>(element_count(features));
    check_every_call({.each = {.seed = seed}, .lengths = short_mix(seed), .features = features, .spare = 2});
    check({.each = {.op = Op::var, .in = float64}, .lengths = short_mix(), .features = features});
    check({.by = By::keys,
           .each = {.op = Op::argmax, .in = float16},
           .lengths = short_mix(),
           .features = features});
  }
}

TEST_P(RaggedLayouts, FeaturesOverMixesOfLengths) {
  std::size_t turn = 0;
  for (const Lengths& lengths : length_mixes()) {
    const std::int64_t features = lengths.total() < 8000 ? 33 : 2 + static_cast<std::int64_t>(turn % 4) * 2;
    const std::vector<RaggedCase> calls = every_call({.lengths = lengths, .features = {features}});
    check(calls[0]);
    check(calls[1 + turn++ % (calls.size() - 1)]);
  }
}

TEST_P(RaggedLayouts, ManyFeatures) {
  check_every_call({.lengths = {2, 0, 37, 1}, .features = {1031}});
  check({.lengths = {2, 0, 1}, .features = {66'000}});
}

TEST_P(RaggedLayouts, FeatureAxesThatDoNotMerge) {
  for (const Op op : {Op::sum, Op::std, Op::count}) {
    for (RaggedCase call : every_call({.each = {.op = op}, .lengths = short_mix(), .features = {2, 3}})) {
      call.each.in_layout.strides = {9, -4, 1};
      check(call);
      call.each.in_layout.strides = column_major_strides(call.with_features(call.elements()));
      check(call);
      call.each.out_layout.strides = column_major_strides(call.with_features(call.results()));
      check(call);
    }
  }
}

TEST_P(RaggedLayouts, EachArrayStridedInTurn) {
  for (const RaggedCase& dense : every_call({.lengths = short_mix(), .spare = 1})) {
    for (const Layout& layout : {Layout{{1}, 1}, Layout{{3}, 0}, Layout{{-1}, 0}, Layout{{-2}, 3}}) {
      for (std::size_t array = 0; array < 3; ++array) {
        RaggedCase call = dense;
        *std::array{&call.each.in_layout, &call.each.out_layout, &call.index_layout}[array] = layout;
        if (array == 1) call.out_keys_layout = layout;
        check(call);
      }
    }
  }
}

TEST_P(RaggedLayouts, BroadcastValuesOffsetsAndKeys) {
  check_every_call({.each = {.in_layout = {{0}}}, .lengths = short_mix()});
  check_every_call({.each = {.in_layout = {{1, 0}}}, .lengths = short_mix(), .features = {3}});
  check_every_call({.lengths = short_mix(), .index_layout = {{0}}});
}

TEST_P(RaggedLayouts, ScansInPlace) {
  for (const Lengths& lengths : {short_mix(), uniform_lengths(2000, 0, 5), Lengths{1, 34'000, 3000}}) {
    for (const Dims& features : {Dims{}, Dims{3}}) {
      for (const RaggedCase& call :
           every_call({.each = {.in_place = true}, .lengths = lengths, .features = features, .spare = 5})) {
        if (!call.reduces()) check(call);
      }
    }
  }
  check({.each = {.form = exclusive, .in = int32, .out = float32, .in_place = true, .in_layout = {{-2}}},
         .lengths = short_mix()});
}

RaggedCase random_ragged_case(Random& random) {
  RaggedCase call;
  Case& each = call.each;
  do {
    call.by = random.pick(every_division);
    each = {.form = random.pick(every_form),
            .op = random.chance(0.4) ? Op::sum : random.pick(every_op),
            .in = random.chance(0.4) ? float32 : random.pick(every_type)};
  } while (!call.is_offered());
  each.seed = random.bits() % 1'000'000;
  each.flavour = random.chance(0.7) ? Flavour::ordinary : random.pick(every_flavour);
  each.reverse = !call.reduces() && random.chance(0.4);
  each.skip_nan = random.chance(0.2);
  if (takes_initial(each.op) && random.chance(0.3)) each.initial = make_initial(each);
  const std::int64_t lines = random.between(0, 120);
  call.lengths =
      shuffled(power_law(lines, 3000, each.seed) + uniform_lengths(2, 0, 1500, each.seed), each.seed);
  while (call.features.size() < 2 && random.chance(0.35)) call.features.push_back(random.between(1, 6));
  call.index_type = call.by == By::offsets ? random.pick(index_types) : random.pick(key_types);
  call.spare = random.chance(0.5) ? 0 : random.between(1, 40);
  each.in_layout = random_layout(random, call.with_features(call.elements()), Repeats::sometimes);
  each.out_layout = random_layout(random, call.with_features(call.results()), Repeats::never);
  call.index_layout = random_layout(random, {1}, Repeats::never);
  call.out_keys_layout = random_layout(random, {1}, Repeats::never);
  return call;
}

TEST_P(RaggedLayouts, EverythingByChance) {
  Random random(4);
  for (int i = 0; i < 400; ++i) check(random_ragged_case(random));
}

}  // namespace
}  // namespace treefold::test
