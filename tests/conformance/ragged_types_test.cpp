// Every operator, type and option on ragged lines.
#include <limits>

#include "support/data.hpp"
#include "support/ragged_check.hpp"
#include "support/report.hpp"

namespace treefold::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// Each operator and pair of types that is offered, with a seed of its own.
std::vector<Case> offered_operations() {
  std::vector<Case> calls;
  for (const Op op : every_op) {
    for (const DType in : every_type) {
      for (const DType out : every_type) {
        if (accepts(op, in, out)) calls.push_back({.op = op, .in = in, .out = out, .seed = calls.size()});
      }
    }
  }
  return calls;
}

bool has_default_result(const Case& each) { return each.out == result_dtype(each.op, each.in); }

class RaggedTypes : public RaggedTest {
 protected:
  // The calls differ only in how they find their lines, so they can take turns.
  void check_one_call(const RaggedCase& base) const {
    const std::vector<RaggedCase> calls = every_call(base);
    check(calls[scramble(base.each.seed) % calls.size()]);
  }
};
TREEFOLD_ON_EVERY_BACKEND(RaggedTypes);

TEST_P(RaggedTypes, EveryAcceptedPair) {
  for (Case each : offered_operations()) {
    check({.each = each, .lengths = short_mix(each.seed)});
    each.form = each.seed % 2 == 0 ? inclusive : exclusive;
    each.reverse = each.seed % 3 == 0;
    if (each.is_offered()) check({.each = each, .lengths = short_mix(each.seed)});
  }
}

TEST_P(RaggedTypes, EveryTypeScatteredAndWithFeatures) {
  for (const Case& each : offered_operations()) {
    if (!has_default_result(each)) continue;
    check({.by = By::keys, .each = each, .lengths = short_mix(each.seed)});
    check_one_call({.each = each, .lengths = {3, 0, 40, 600, 1}, .features = {2 + each.seed % 4}});
  }
}

TEST_P(RaggedTypes, InitialAndFill) {
  for (Case each : offered_operations()) {
    const Lengths lengths = has_default_result(each) ? short_mix(each.seed) : Lengths{0, 3, 0, 1, 40, 0};
    if (takes_initial(each.op)) {
      each.initial = make_initial(each);
      check_one_call({.each = each, .lengths = lengths});
    }
    const Array fill = make_input({.in = each.out_type(), .seed = each.seed});
    check({.by = each.seed % 2 == 0 ? By::offsets : By::keys,
           .each = each,
           .lengths = {0, 3, 0, 0, 40, 0},
           .features = each.seed % 3 == 0 ? Dims{3} : Dims{},
           .fill = Scalar(fill.type, fill.bytes.data())});
  }
}

TEST_P(RaggedTypes, SpecialValues) {
  for (Case each : offered_operations()) {
    if (!has_default_result(each)) continue;
    for (const Flavour flavour : {Flavour::non_finite, Flavour::signed_zeros, Flavour::subnormal}) {
      each.flavour = flavour;
      each.seed += 1000;
      check_one_call({.each = each, .lengths = short_mix(each.seed)});
    }
  }
}

// The shortest lines are often all NaN, and they are not empty: they get no fill.
TEST_P(RaggedTypes, SkippingNan) {
  for (Case each : offered_operations()) {
    if (!is_inexact(each.in)) continue;
    each.skip_nan = true;
    each.flavour = Flavour::non_finite;
    const Array fill = filled(each.out_type(), {}, 1);
    check_one_call({.each = each,
                    .lengths = short_mix(each.seed) + repeated(1, 30) + repeated(2, 30),
                    .features = each.seed % 4 == 0 ? Dims{2} : Dims{},
                    .fill = Scalar(fill.type, fill.bytes.data())});
  }
}

TEST_P(RaggedTypes, Ddof) {
  for (const Op op : {Op::var, Op::std}) {
    for (const double ddof : {1.0, 2.5}) {
      check_every_call({.each = {.op = op, .ddof = ddof}, .lengths = short_mix(), .spare = 2});
      check_every_call(
          {.each =
               {.op = op, .in = complex64, .skip_nan = true, .ddof = ddof, .flavour = Flavour::non_finite},
           .lengths = short_mix(),
           .features = {2}});
    }
  }
}

TEST_P(RaggedTypes, EveryTypeOfOffsetAndKey) {
  for (const DType type : key_types) {
    for (const RaggedCase& call :
         every_call({.lengths = short_mix() + uniform_lengths(100, 0, 9), .index_type = type})) {
      if (call.by != By::offsets || size_of(type) >= 4) check(call);
    }
    check({.by = By::keys, .lengths = short_mix(), .index_type = type, .spare = 50});
    check({.by = By::grouping, .lengths = short_mix(), .index_type = type, .spare = 50});
  }
}

// A negative key must not be taken for the group that has the same bits.
TEST_P(RaggedTypes, MoreGroupsThanTheKeysCanName) {
  for (const By by : {By::keys, By::grouping}) {
    check({.by = by, .lengths = repeated(2, 128) + repeated(0, 200), .index_type = int8, .spare = 20});
    check({.by = by, .lengths = repeated(2, 256) + repeated(0, 200), .index_type = uint8});
    check({.by = by, .lengths = repeated(2, 256), .index_type = uint8});
  }
}

// A sort may look at no more bits than the groups need.
TEST_P(RaggedTypes, NumbersOfGroupsAroundPowersOfTwo) {
  for (const std::int64_t groups : around_powers(2, 2048).each)
    check({.by = By::keys, .lengths = uniform_lengths(groups, 1, 4), .spare = groups % 3 * 10});
}

TEST_P(RaggedTypes, WhatAnEmptyLineGives) {
  const std::vector<std::pair<Op, Array>> results = {{Op::sum, numbers(float32, {0})},
                                                     {Op::prod, numbers(float32, {1})},
                                                     {Op::min, numbers(float32, {infinity})},
                                                     {Op::max, numbers(float32, {-infinity})},
                                                     {Op::any, numbers(boolean, {0})},
                                                     {Op::all, numbers(boolean, {1})},
                                                     {Op::argmin, numbers(int64, {-1})},
                                                     {Op::argmax, numbers(int64, {-1})},
                                                     {Op::mean, numbers(float32, {not_a_number})},
                                                     {Op::var, numbers(float32, {not_a_number})},
                                                     {Op::std, numbers(float32, {not_a_number})},
                                                     {Op::norm, numbers(float32, {0})},
                                                     {Op::logsumexp, numbers(float32, {-infinity})},
                                                     {Op::count, numbers(int64, {0})}};
  const RaggedInput input = {numbers(float32, {7}), integers(int32, {1, 1}), 1};
  for (const auto& [op, expected] : results)
    expect_same_bits(std::string(name(op)), run({.each = {.op = op}}, input), expected);
  expect_same_bits("min of int16", run({.each = {.op = Op::min}}, {numbers(int16, {7}), input.indices, 1}),
                   numbers(int16, {32'767}));
}

TEST_P(RaggedTypes, AFillConvertsToTheResultsType) {
  const auto filling = [&](DType type, const Scalar& fill) {
    return run({.each = {.out = type}, .fill = fill}, {numbers(int8, {}), integers(int32, {0, 0}), 1});
  };
  expect_same_bits("a whole double", filling(int16, -3.0), numbers(int16, {-3}));
  expect_same_bits("an int", filling(complex64, 2), numbers(complex64, {2, 0}));
  expect_same_bits("a negative zero", filling(float32, -0.0), numbers(float32, {-0.0}));
  expect_same_bits("a negative NaN", filling(float32, -not_a_number), bit_patterns(float32, {0x7fc00000}));
  // By way of float32 it would be a tie, and round down.
  expect_same_bits("one rounding", filling(float16, 1 + 0x1p-11 + 0x1p-40), bit_patterns(float16, {0x3c01}));
}

}  // namespace
}  // namespace treefold::test
