// The statistics against facts from outside the library. The other suites hold their bits against the
// reference.
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <limits>
#include <numbers>

#include "support/backends.hpp"
#include "support/data.hpp"
#include "support/expect_error.hpp"
#include "support/reference.hpp"
#include "support/report.hpp"

namespace treefold::test {
namespace {

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();
using Numbers = std::vector<double>;

class Statistics : public BackendTest {
 protected:
  [[nodiscard]] double value_of(Case call, const Array& input) const {
    call.in = input.type;
    call.shape = input.shape;
    return to_doubles(run(call, input))[0];
  }
  void expect(const Case& call, const Numbers& input, const Numbers& expected) const {
    for (const DType type : {float32, float64}) {
      const Array results =
          numbers(is_arg(call.op) ? int64 : (is_logical(call.op) ? boolean : type), expected);
      check(call, numbers(type, input), call.form == reduction ? results.reshaped({}) : results);
    }
  }
};
TREEFOLD_ON_EVERY_BACKEND(Statistics);

TEST_P(Statistics, KnownValues) {
  const Numbers values = {2, 4, 4, 4, 5, 5, 7, 9};
  expect({.op = Op::mean}, values, {5});
  expect({.op = Op::var}, values, {4});
  expect({.op = Op::std}, values, {2});
  expect({.op = Op::var, .ddof = 1}, values, {32.0 / 7});
  expect({.op = Op::norm}, {3, -4, 12}, {13});
  check({.op = Op::norm}, numbers(complex64, {3, -4, 0, 12}), filled(float32, {}, 13));
  check({.op = Op::var}, numbers(complex128, {1, 2, -1, -2}), filled(float64, {}, 5));
  check({.op = Op::mean}, numbers(uint8, {255, 254}), filled(float64, {}, 254.5));
}

TEST_P(Statistics, TooFewElements) {
  for (const Op op : {Op::mean, Op::var, Op::std}) expect({.op = op}, {}, {nan});
  expect({.op = Op::norm}, {}, {0});
  expect({.op = Op::logsumexp}, {}, {-inf});
  expect({.op = Op::var, .ddof = 1}, {3}, {nan});
  expect({.op = Op::std, .ddof = 5}, {3, 4}, {nan});
  expect({.op = Op::var, .skip_nan = true, .ddof = 1}, {3, nan}, {nan});
}

TEST_P(Statistics, SkipNan) {
  const Numbers values = {nan, 2, nan, 6};
  const std::vector<std::pair<Op, Numbers>> results = {
      {Op::sum, {8, 0}},   {Op::prod, {12, 1}},   {Op::min, {2, inf}},   {Op::max, {6, -inf}},
      {Op::any, {1, 0}},   {Op::argmin, {1, -1}}, {Op::argmax, {3, -1}}, {Op::mean, {4, nan}},
      {Op::var, {4, nan}}, {Op::all, {1, 1}}};
  for (const auto& [op, expected] : results) {
    expect({.op = op, .skip_nan = true}, values, {expected[0]});
    expect({.op = op, .skip_nan = true}, {nan, nan, nan}, {expected[1]});
  }
  expect({.op = Op::argmax, .skip_nan = true}, {nan, -inf}, {1});
  expect({.op = Op::norm, .skip_nan = true}, {3, nan, 4}, {5});
  expect({.op = Op::var, .skip_nan = true}, {1, nan, inf}, {nan});
  expect({.form = inclusive, .skip_nan = true}, values, {0, 2, 2, 8});
  expect({.form = inclusive, .op = Op::logsumexp, .skip_nan = true}, {nan, 2, nan}, {-inf, 2, 2});
}

// 8193 elements, whose quotient is just above a tie of float16 but rounds to that tie as a float32.
TEST_P(Statistics, AHalfPrecisionMeanIsRoundedOnce) {
  Array input = filled(float16, {8193}, 1);
  input.set_number(0, 5);
  input.set_number(1, 1 + 0x1p-10);
  check({.op = Op::mean}, input, filled(float16, {}, 1 + 0x1p-10));
}

TEST_P(Statistics, ANormNeitherOverflowsNorVanishes) {
  for (const DType type : {float32, float64}) {
    const int least = type == float32 ? -149 : -1074;
    const int greatest = type == float32 ? 124 : 1020;
    Array input(type, {greatest - least + 1, 3});
    Array expected(type, {greatest - least + 1});
    for (int exponent = least; exponent <= greatest; ++exponent) {
      int part = 3 * (exponent - least);
      for (const double x : {3, -4, 12}) input.set_number(part++, std::ldexp(x, exponent));
      expected.set_number(exponent - least, std::ldexp(13, exponent));
    }
    check({.op = Op::norm, .axes = Dims{1}}, input, expected);
  }
  expect({.op = Op::norm}, {1, -inf, 1e-40}, {inf});
  expect({.op = Op::norm}, {1e30, nan, inf}, {nan});
}

TEST_P(Statistics, ANormOfEveryMagnitude) {
  Random random(1);
  for (const DType type : {float32, float64, complex64}) {
    Array input(type, {4000, 7});
    const int parts = is_complex(type) ? 14 : 7;
    for (int line = 0; line < 4000; ++line) {
      const auto scale =
          static_cast<int>(type == float64 ? random.between(-1080, 1015) : random.between(-155, 120));
      for (int i = 0; i < parts; ++i)
        input.set_number(line * parts + i, std::ldexp(8 * random.signed_unit(), scale));
    }
    check({.op = Op::norm, .axes = Dims{1}}, input);
  }
}

TEST_P(Statistics, LogSumExpAtInfinity) {
  const Case call = {.form = inclusive, .op = Op::logsumexp};
  expect(call, {-inf, -inf, 1}, {-inf, -inf, 1});
  expect(call, {1, nan, 2}, {1, nan, nan});
  expect(call, {inf, inf, 1}, {inf, inf, inf});
}

TEST_P(Statistics, LogSumExpOfOneElementOrAMask) {
  for (const double x : {0.1, -0.0, 1e-42, -1e10, double{-FLT_MAX}, double{FLT_MAX}})
    expect({.op = Op::logsumexp}, {x}, {x});
  for (const double mask : {-1e10, double{-FLT_MAX}, -inf})
    expect({.op = Op::logsumexp}, {mask, 0.3, mask, mask}, {0.3});
  expect({.op = Op::logsumexp}, {-FLT_MAX, -FLT_MAX, FLT_MAX}, {FLT_MAX});
  expect({.op = Op::logsumexp}, {0, 0}, {std::numbers::ln2});
  EXPECT_NEAR(value_of({.op = Op::logsumexp}, numbers(float32, {0, -40})) / std::exp(-40), 1, 3e-7);
}

TEST_P(Statistics, LogSumExpIsNearTheExactValue) {
  for (const DType type : {float32, float64}) {
    Array input(type, {50'000});
    Random random(2);
    for (int i = 0; i < 50'000; ++i) input.set_number(i, 5 * random.signed_unit());
    long double sum = 0;
    for (const double x : to_doubles(input)) sum += std::exp(static_cast<long double>(x));
    const auto exact = static_cast<double>(std::log(sum));
    EXPECT_NEAR(value_of({.op = Op::logsumexp}, input), exact,
                exact * (type == float32 ? FLT_EPSILON : DBL_EPSILON));
  }
}

// Each strategy and each typed kernel, with lines that span blocks.
TEST_P(Statistics, LongLinesInEveryLayout) {
  const std::vector<std::pair<Dims, Dims>> shapes = {{{100'003}, {0}},  {{3, 20'000}, {1}},
                                                     {{2100, 40}, {0}}, {{20'001, 3}, {0}},
                                                     {{3, 5001}, {0}},  {{9, 4, 3000}, {0, 2}}};
  std::size_t turn = 0;
  for (const Op op : {Op::mean, Op::var, Op::norm, Op::logsumexp}) {
    for (const auto& [shape, axes] : shapes) {
      for (const DType type : real_types) {
        Case call = {
            .op = op, .in = type, .shape = shape, .axes = axes, .margins = Margins::exact, .seed = ++turn};
        call.in_layout.shift = turn % 3 == 0 ? 1 : 0;
        check(call);
        call.form = every_form[1 + turn % 2];
        if (call.is_offered() && axes.size() == 1 && size_of(type) >= 4) check(call);
      }
    }
  }
}

// NIST's Statistical Reference Datasets. The data is not part of the project: see docs/building.md.
TEST_P(Statistics, NistsCertifiedValues) {
  struct Certified {
    std::string name;
    long double mean;
    long double deviation;
  };
  const char* given = std::getenv("TREEFOLD_DATA");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  const std::string folder =
      (given != nullptr ? given : TREEFOLD_SOURCE_DIR "/../shared/data") + std::string("/nist/");
  for (const auto& [name, mean, deviation] :
       std::vector<Certified>{{"NumAcc1", 10000002, 1},
                              {"NumAcc2", 1.2L, 0.1L},
                              {"NumAcc3", 1000000.2L, 0.1L},
                              {"NumAcc4", 10000000.2L, 0.1L},
                              {"PiDigits", 4.5348L, 2.86733906028871L},
                              {"Michelso", 299.8524L, 0.0790105478190518L}}) {
    std::ifstream file(folder + name + ".values.txt");
    if (!file) GTEST_SKIP() << "no " << name << " in " << folder;
    const Numbers values(std::istream_iterator<double>(file), {});
    // Parsing has already moved the answer, so the yardstick is that of the doubles, worked out more finely.
    const auto n = static_cast<long double>(values.size());
    long double shift = 0;
    long double squares = 0;
    for (const double x : values) shift += (x - mean) / n;
    for (const double x : values) squares += (x - mean - shift) * (x - mean - shift);
    const long double of_doubles = std::sqrt(squares / (n - 1));

    const Array input = numbers(float64, values);
    const double found = value_of({.op = Op::std, .ddof = 1}, input);
    EXPECT_LE(std::abs(value_of({.op = Op::mean}, input) - mean), 2 * DBL_EPSILON * mean) << name;
    EXPECT_LE(std::abs(found - of_doubles), 4 * DBL_EPSILON * deviation) << name;
    // The certificate has 15 digits.
    EXPECT_LE(std::abs(found - deviation), 1.01 * std::abs(of_doubles - deviation) + 5e-15 * deviation)
        << name;
  }
}

TEST_P(Statistics, OptionsThatDoNotApplyAreRefused) {
  AnyBuffer in(executor(), float32, {3});
  AnyBuffer out(executor(), float32, {3});
  AnyBuffer one(executor(), float32, {});
  const auto refused = [&](const std::vector<std::string>& phrases, const Case& call) {
    expect_error(ErrorKind::value, phrases,
                 [&] { launch(executor(), call, in.view(), (call.form == reduction ? one : out).view()); });
  };
  refused({"mean", "no initial"}, {.op = Op::mean, .initial = 1});
  refused({"norm", "no initial"}, {.op = Op::norm, .initial = 1});
  refused({"ddof is 1", "var and std"}, {.op = Op::mean, .ddof = 1});
  refused({"ddof is -1", "0 or more"}, {.op = Op::var, .ddof = -1});
  refused({"ddof is nan"}, {.op = Op::var, .ddof = nan});
  for (const Op op : {Op::mean, Op::var, Op::std, Op::norm})
    refused({std::string(name(op)), "no scan"}, {.form = inclusive, .op = op});
}

}  // namespace
}  // namespace treefold::test
