// Ragged lines with features, and in any layout.
#include "support/data.hpp"
#include "support/ragged_check.hpp"

namespace treefold::test {
namespace {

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
