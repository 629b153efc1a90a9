// Each rule of the contract on a small input, with the answer written out and not taken from the reference.
#include <cfenv>
#include <limits>
#include <thread>

#include "support/backends.hpp"
#include "support/data.hpp"
#include "support/expect_error.hpp"
#include "support/reference.hpp"
#include "support/report.hpp"
#include "treefold/reduce.hpp"
#include "treefold/scan.hpp"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace treefold::test {
namespace {

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();
// In float32, big + 1 is big and big + 2 is exact, so sums of these show their bracketing.
constexpr double big = 0x1p24;

class Rules : public BackendTest {
 protected:
  // For a call of one dimension, in `call.in`. The reference is held to the same answer.
  void expect(Case call, const std::vector<double>& input, const std::vector<double>& result) const {
    const Array values = numbers(call.in, input);
    const Array expected = numbers(call.out_type(), result);
    call.shape = values.shape;
    check(call, values, expected);
    expect_same_bits("the reference for " + describe(call), reference(call, values), expected);
  }
};
TREEFOLD_ON_EVERY_BACKEND(Rules);

TEST_P(Rules, TheTreeSplitsAtTheLargestPowerOfTwoBelowTheLength) {
  expect({}, {big, 1, 1}, {big});
  expect({}, {big, 0, 1, 1}, {big + 2});
  expect({.form = inclusive}, {big, 0, 0, 0, 1, 0, 1}, {big, big, big, big, big, big, big + 2});
}

TEST_P(Rules, SeveralAxesFlattenInRowMajorOrderWhateverTheLayout) {
  const Array matrix = numbers(float32, {big, 0, 1, 1}).reshaped({2, 2});  // by columns it would give `big`
  for (const Dims& strides : {Dims{2, 1}, Dims{1, 2}, Dims{-1, -2}}) {
    for (const std::optional<Dims>& axes : {std::optional<Dims>(), {Dims{0, 1}}, {Dims{-1, 0}}})
      check({.axes = axes, .in_layout = {.strides = strides}}, matrix, numbers(float32, {big + 2}));
    check({.form = inclusive, .flat_out = true, .in_layout = {.strides = strides}}, matrix,
          numbers(float32, {big, big, big, big + 2}));
    check({.op = Op::argmin, .in_layout = {.strides = strides}}, matrix, numbers(int64, {1}));
  }
}

TEST_P(Rules, NoAxesAndNoDimensionsMakeLinesOfOneElement) {
  expect({.in = int8, .axes = Dims{}}, {-3, 4}, {-3, 4});
  for (const Form form : {reduction, inclusive})
    check({.form = form, .initial = 2}, filled(float64, {}, 5), numbers(float64, {7}));
}

TEST_P(Rules, AnExclusiveScanStartsWithTheInitialValueOrTheIdentity) {
  expect({.form = exclusive}, {-0.0, 2, 3}, {0.0, -0.0, 2});
  expect({.form = exclusive, .initial = 10}, {1, 2, 3}, {10, 11, 13});
  expect({.form = exclusive, .op = Op::prod}, {2, 3, 4}, {1, 2, 6});
  expect({.form = exclusive, .op = Op::prod, .in = complex64}, {0, 2, 5, 5}, {1, 0, 0, 2});
  expect({.form = exclusive, .op = Op::min, .in = float16}, {2, 1}, {inf, 2});
  expect({.form = exclusive, .op = Op::max}, {2, 1}, {-inf, 2});
  expect({.form = exclusive, .op = Op::min, .in = int8}, {2, 1}, {127, 2});
  expect({.form = exclusive, .op = Op::max, .in = int8, .out = int16}, {2, 1}, {-32768, 2});
  expect({.form = exclusive, .op = Op::min, .in = uint16}, {2, 1}, {65535, 2});
  expect({.form = exclusive, .op = Op::any}, {2, 0}, {0, 1});
  expect({.form = exclusive, .op = Op::all}, {0, 2}, {1, 0});
}

TEST_P(Rules, AReverseScanFlipsScansAndFlipsBack) {
  expect({.form = inclusive, .reverse = true}, {1, 1, 0, big}, {big + 2, big, big, big});
  expect({.form = inclusive, .reverse = true}, {big, 1, 1}, {big + 2, 2, 1});
  expect({.form = exclusive, .reverse = true, .initial = 10}, {1, 2, 3}, {15, 13, 10});
}

TEST_P(Rules, TheInitialValueIsAddedOnceOutsideTheTree) {
  expect({.initial = big}, {1, 1}, {big + 2});
  expect({.form = inclusive, .initial = big}, {1, 1, 2}, {big, big + 2, big + 4});
  expect({.in = float16, .initial = 0.5}, {2048, 1}, {2050});  // rounding the sum first would give 2048
  expect({.in = int8, .initial = -3.0}, {1, 1}, {-1});
  expect({.op = Op::min, .initial = 2}, {3, 4}, {2});
  check({.in = int64, .initial = (std::int64_t{1} << 60) + 1}, numbers(int64, {2}),
        bit_patterns(int64, {(1ULL << 60) + 3}));
}

TEST_P(Rules, AnArgFormGivesMinusOneUnlessAnElementBeatsTheInitialValue) {
  expect({.op = Op::argmax, .initial = 5}, {3, 5, 4}, {-1});
  expect({.op = Op::argmax, .initial = 4}, {3, 5, 4}, {1});
  expect({.op = Op::argmin, .initial = nan}, {3, nan}, {-1});
  expect({.op = Op::argmin, .in = uint8, .initial = 9}, {}, {-1});
}

TEST_P(Rules, AnEmptyLineGivesTheIdentityOrTheInitialValueUntouched) {
  for (const DType type : {int16, float16, float32, float64}) {
    expect({.op = Op::sum, .in = type}, {}, {0.0});
    expect({.op = Op::prod, .in = type}, {}, {1});
    expect({.op = Op::any, .in = type}, {}, {0});
    expect({.op = Op::all, .in = type}, {}, {1});
    expect({.op = Op::max, .in = type, .initial = -7}, {}, {-7});
  }
  expect({.initial = -0.0}, {}, {-0.0});
  expect({.op = Op::prod, .in = complex128, .initial = std::complex<double>(inf, 2)}, {}, {inf, 2});
}

TEST_P(Rules, NoBoolsHaveNoMinimumEither) {
  for (const Op op : {Op::min, Op::max}) {
    expect({.op = op, .in = boolean, .initial = true}, {}, {1});
    AnyBuffer out(executor(), boolean, {});
    expect_error(ErrorKind::shape, {std::string(name(op)) + " of nothing"},
                 [&] { reduce(executor(), AnyBuffer(executor(), boolean, {0}), out, op); });
  }
}

TEST_P(Rules, PaddingChangesNoBit) {
  for (const std::int64_t length : {1, 3, 37, 1027, 40'001}) {
    check({}, filled(float32, {length}, -0.0), numbers(float32, {-0.0}));
    check({.axes = Dims{0}}, filled(complex64, {length, 3}, -0.0), filled(complex64, {3}, -0.0));
    for (const Form form : {inclusive, exclusive}) {
      for (const int axis : {0, 1})
        check({.form = form, .axes = Dims{axis}, .in_layout = {.shift = 1}},
              filled(float32, {length, 3}, -0.0));
      check({.form = form}, filled(float64, {length}, -0.0));
    }
    check({.op = Op::argmax}, filled(int32, {length}, -0x1p31), numbers(int64, {0}));
    check({.op = Op::argmin}, filled(float32, {length}, inf), numbers(int64, {0}));
  }
  // Times 1 + 0i, an infinite part would make a NaN of the other.
  expect({.op = Op::prod, .in = complex64}, {inf, 2}, {inf, 2});
  expect({.op = Op::prod, .in = complex64}, {1, 1, 1, 0, inf, 0}, {inf, inf});
}

TEST_P(Rules, IntegersWidenTo64BitsAndWrap) {
  expect({.in = int8}, {-128, -128, 1}, {-255});
  expect({.in = uint32}, {0xffffffff, 0xffffffff}, {0x1fffffffe});
  expect({.in = boolean}, {1, 0, 200}, {2});
  expect({.in = int64}, {0x1p62, 0x1p62}, {-0x1p63});
  expect({.op = Op::prod, .in = uint32}, {0x1p31, 0x1p31, 5}, {0x1p62});
  expect({.form = inclusive, .in = int8, .out = int8}, {127, 1}, {127, -128});
}

TEST_P(Rules, TheResultTypePicksTheAccumulator) {
  expect({.in = float16}, {2048, 1, 1}, {2050});
  expect({.in = bfloat16}, {256, 1, 1}, {258});
  expect({.form = inclusive, .in = float16}, {65504, 65504, -65504}, {65504, inf, 65504});
  expect({.out = float64}, {big, 1, 1}, {big + 2});
  expect({.in = int32, .out = float16}, {2049, 2049, 1}, {4100});  // inputs rounded to float16 give 4096
  expect({.in = boolean, .out = boolean}, {1, 1}, {1});
  // By way of float64 this would round twice, and fall to 2^60.
  check({}, bit_patterns(int64, {(1ULL << 60) + (1ULL << 36) + 1}), numbers(float32, {0x1p60 + 0x1p37}));
}

TEST_P(Rules, SubnormalsAreKept) {
  expect({}, {0x1p-149, 0x1p-149, 0x1p-149}, {0x3p-149});
  expect({.in = float64}, {0x1p-1074, 0x1p-1074}, {0x1p-1073});
  expect({.out = float64}, {0x1p-149}, {0x1p-149});
  expect({.op = Op::prod}, {0x1p-100, 0x1p-45}, {0x1p-145});
  expect({.op = Op::max}, {0, 0x1p-149, 0}, {0x1p-149});
  expect({.op = Op::any}, {-0.0, 0x1p-149}, {1});
}

// (1 + 2^-12)^2 rounds to 1 + 2^-11. Fused into the subtraction, it would leave 2^-24 behind.
TEST_P(Rules, NoMultiplyIsFusedIntoAnAdd) {
  constexpr double x = 1 + 0x1p-12;
  expect({.op = Op::prod, .in = complex64}, {x, x, x, x}, {0, 2 + 0x1p-10});
  constexpr double y = 1 + 0x1p-27;
  expect({.op = Op::prod, .in = complex128}, {y, y, y, y}, {0, 2 + 0x1p-25});
}

// A new thread makes the call, so that any workers start now and inherit its mode.
TEST_P(Rules, TheThreadsFloatModeChangesNothingAndIsKept) {
  const auto in_odd_mode = [&](const Case& call, const AnyView& in, const AnyView& out) {
    std::fesetround(FE_UPWARD);
#ifdef __x86_64__
    constexpr unsigned flush_subnormals = 0x8040;
    _mm_setcsr(_mm_getcsr() | flush_subnormals);
    const unsigned before = _mm_getcsr();
#endif
    EXPECT_NO_THROW(launch(executor(), call, in, out));
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
#ifdef __x86_64__
    EXPECT_EQ(_mm_getcsr() >> 6, before >> 6);  // the low bits record exceptions
#endif
  };
  for (const Flavour flavour : {Flavour::ordinary, Flavour::subnormal}) {
    for (const Form form : every_form) {
      const double initial = flavour == Flavour::ordinary ? 0.7 : 1e-42;
      const Case call = {.form = form, .shape = {300'001}, .initial = initial, .flavour = flavour};
      const Array input = make_input(call);
      const Array result = test::run(executor(), call, input, [&](const AnyView& in, const AnyView& out) {
        std::thread([&] { in_odd_mode(call, in, out); }).join();
      });
      expect_same_bits(describe(call), result, reference(call, input));
    }
  }
}

TEST_P(Rules, EveryNaNIsWrittenPositiveQuietAndWithNoPayload) {
  struct Format {
    DType type;
    std::uint64_t signalling;
    std::uint64_t written;
  };
  for (const auto& [type, signalling, written] :
       {Format{float16, 0xfc01, 0x7e00}, Format{bfloat16, 0xff81, 0x7fc0},
        Format{float32, 0xff800001, 0x7fc00000}, Format{float64, 0xfff0000000000001, 0x7ff8000000000000}}) {
    for (const Op op : {Op::sum, Op::prod, Op::min, Op::max}) {
      check({.op = op}, bit_patterns(type, {signalling}), bit_patterns(type, {written}));
      check({.form = inclusive, .op = op}, bit_patterns(type, {0, signalling, 0}),
            bit_patterns(type, {0, written, written}));
      check({.op = op, .initial = -nan}, Array(type, {0}), bit_patterns(type, {written}));
    }
    check({}, numbers(type, {inf, -inf}), bit_patterns(type, {written}));
    check({.op = Op::prod}, numbers(type, {inf, 0}), bit_patterns(type, {written}));
    expect({.op = Op::all, .in = type}, {nan, 1}, {1});
  }
  check({}, bit_patterns(complex64, {0xffc01234, 0x3f800000}),
        bit_patterns(complex64, {0x7fc00000, 0x3f800000}));
}

TEST_P(Rules, NegativeZeroIsBelowPositiveZero) {
  for (const DType type : real_types) {
    expect({.form = inclusive, .op = Op::min, .in = type}, {0.0, -0.0, 0.0}, {0.0, -0.0, -0.0});
    expect({.form = inclusive, .op = Op::max, .in = type}, {-0.0, 0.0, -0.0}, {-0.0, 0.0, 0.0});
    expect({.op = Op::argmin, .in = type}, {0.0, -0.0, -0.0}, {1});
    expect({.op = Op::argmax, .in = type}, {-0.0, -0.0, 0.0}, {2});
  }
}

TEST_P(Rules, ArgFormsGiveTheFirstNaNElseTheFirstExtreme) {
  expect({.op = Op::argmin}, {3, -inf, nan, nan}, {2});
  expect({.op = Op::argmin, .in = int8}, {3, -1, 7, -1}, {1});
  expect({.op = Op::argmax, .in = uint8}, {3, 200, 7, 200}, {1});
  expect({.op = Op::argmax, .in = boolean}, {0, 1, 7}, {1});
  expect({.op = Op::argmax, .in_layout = {.strides = {-1}}}, {1, 9, 9, 2}, {1});
}

TEST_P(Rules, AZeroStrideRepeatsAnElement) {
  check({.in_layout = {.strides = {0}}}, filled(int8, {100'001}, -3), numbers(int64, {-300'003}));
  for (const Form form : every_form) {
    for (const Dims& strides : {Dims{0, 1}, Dims{1, 0}, Dims{0, 0}, Dims{1, 1}})
      check({.form = form, .shape = {1100, 37}, .axes = Dims{0}, .in_layout = {.strides = strides}});
  }
}

TEST_P(Rules, AScanMayRunExactlyInPlace) {
  for (const Form form : {inclusive, exclusive}) {
    for (const bool reverse : {false, true}) {
      check({.form = form, .shape = {300'001}, .reverse = reverse, .in_place = true});
      check({.form = form,
             .in = int32,
             .out = float32,
             .shape = {70'001},
             .reverse = reverse,
             .in_place = true});
      for (const Dims& shape : {Dims{50'001, 3}, Dims{1027, 130}}) {
        for (const int axis : {0, 1})
          check({.form = form, .shape = shape, .axes = Dims{axis}, .reverse = reverse, .in_place = true});
      }
    }
  }
}

TEST_P(Rules, TypedCallsReturnNumPysResultTypes) {
  const auto bytes = to_device(executor(), std::vector<std::int8_t>{100, 100, -7, 100}, {2, 2});
  const std::same_as<std::int64_t> auto total = reduce(executor(), bytes, sum);
  const std::same_as<std::int8_t> auto least = reduce(executor(), bytes, min);
  const std::same_as<bool> auto every = reduce(executor(), bytes, all);
  EXPECT_EQ(total, 293);
  EXPECT_EQ(least, -7);
  EXPECT_TRUE(every);
  EXPECT_EQ(reduce(executor(), bytes, argmin), 2);
  EXPECT_EQ(reduce<double>(executor(), bytes, sum, {.initial = 0.5}), 293.5);

  Buffer<std::int32_t> sums(executor(), {2, 2});
  scan(executor(), bytes, sums, sum, {.axis = 0});
  EXPECT_EQ(sums.to_vector(), (std::vector<std::int32_t>{100, 100, 93, 200}));
}

}  // namespace
}  // namespace treefold::test
