// y = alpha * x + beta * y.
#include <complex>
#include <limits>

#include "support/backends.hpp"
#include "support/data.hpp"
#include "support/reference.hpp"
#include "support/stage.hpp"

namespace treefold::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

class Axpby : public BackendTest {
 protected:
  // The types, the shape, the layouts and the data are those of `arrays`, with x as its input.
  void check(const Coefficient& alpha, const Coefficient& beta, const Case& arrays) const {
    Stage stage(executor(), "axpby with " + describe(alpha) + " and " + describe(beta) +
                                " on the arrays of " + describe(arrays));
    const Array before =
        make_input({.in = arrays.out_type(), .shape = arrays.shape, .flavour = arrays.flavour, .seed = 99});
    const AnyView y = stage.input_and_output("y", before, arrays.out_layout);
    const AnyView x = arrays.in_place ? y : stage.input("x", make_input(arrays), arrays.in_layout);
    update(stage, alpha, x, beta, y);
    stage.expect("y", axpby_reference(alpha, stage.placed(arrays.in_place ? "y" : "x"), beta, before));
  }

  void expect(const Coefficient& alpha, const Array& x, const Coefficient& beta, const Array& y,
              const Array& expected) const {
    Stage stage(executor(), "axpby with " + describe(alpha) + " and " + describe(beta));
    update(stage, alpha, stage.input("x", x), beta, stage.input_and_output("y", y));
    stage.expect("y", expected);
  }

 private:
  void update(Stage& stage, const Coefficient& alpha, const AnyView& x, const Coefficient& beta,
              const AnyView& y) const {
    const Factor a = stage.factor("alpha", alpha);
    const Factor b = stage.factor("beta", beta);
    stage.run([&] { axpby(executor(), a, x, b, y); });
  }
};
TREEFOLD_ON_EVERY_BACKEND(Axpby);

TEST_P(Axpby, EveryPairOfTypes) {
  for (const DType x : every_type) {
    for (const DType y : every_type) {
      if (y == boolean || !accepts(Op::sum, x, y)) continue;
      for (const int beta : {0, 7}) check({3}, {beta}, {.in = x, .out = y, .shape = {301}});
    }
  }
}

TEST_P(Axpby, EveryKindOfFactor) {
  Random random(1);
  for (const DType type : every_type) {
    if (type == boolean) continue;
    const std::vector<Coefficient> factors = coefficients_for(type);
    for (const Coefficient& factor : factors) {
      const Case arrays = {.in = type, .out = type, .shape = {70}, .flavour = random.pick(every_flavour)};
      check(factor, random.pick(factors), arrays);
      check(random.pick(factors), factor, arrays);
    }
  }
}

TEST_P(Axpby, LengthsStridesAndInPlace) {
  const std::vector<Layout> layouts = {{}, {{1}, 1}, {{2}, 0}, {{-1}, 3}};
  for (const DType type : {float16, float32, complex128}) {
    for (const std::int64_t length : {0, 1, 2, 7, 33, 1025}) {
      for (const Layout& y : layouts) {
        check({0.3}, {-1.7}, {.in = type, .shape = {length}, .in_place = true, .out_layout = y});
        check({0.3}, {-1.7}, {.in = type, .shape = {length}, .in_layout = {{0}}, .out_layout = y});
        for (const Layout& x : layouts)
          check({0.3}, {-1.7}, {.in = type, .shape = {length}, .in_layout = x, .out_layout = y});
      }
    }
    check({0.3}, {-1.7}, {.in = type, .shape = {300'007}});
  }
}

// Either product, fused into the sum, would leave the square of the small part.
TEST_P(Axpby, NoMultiplyIsFused) {
  for (const auto& [type, near_one] : {std::pair(float32, 1 + 0x1p-13), std::pair(float64, 1 + 0x1p-28)}) {
    expect({near_one}, filled(type, {70}, near_one), {-near_one}, filled(type, {70}, near_one),
           filled(type, {70}, 0));
  }
  constexpr double part = 1 + 0x1p-13;
  const Array z = numbers(complex64, {part, part});
  expect({std::complex(part, part)}, z, {0}, z, numbers(complex64, {0, 2 + 0x1p-11}));
}

TEST_P(Axpby, AZeroBetaNeverReadsY) {
  const Array x = numbers(float32, {-0.0, 2});
  for (const auto place : {Coefficient::host, Coefficient::device}) {
    for (Coefficient beta : {Coefficient{0}, Coefficient{-0.0}, Coefficient{0, 5}, Coefficient{1e-60}}) {
      beta.place = place;
      expect({1}, x, beta, numbers(float32, {not_a_number, infinity}), x);
    }
  }
}

TEST_P(Axpby, AZeroAlphaStillReadsXAndNansAreCanonical) {
  expect({0}, bit_patterns(float32, {0x7f800000, 0xffc12345, 0}), {1},
         bit_patterns(float32, {0, 0, 0xff812345}),
         bit_patterns(float32, {0x7fc00000, 0x7fc00000, 0x7fc00000}));
  expect({1}, bit_patterns(float16, {0xfd01}), {0}, bit_patterns(float16, {0}),
         bit_patterns(float16, {0x7e00}));
  expect({0, 0}, numbers(float32, {1}), {0}, numbers(float32, {1}), bit_patterns(float32, {0x7fc00000}));
}

TEST_P(Axpby, AComplexOneKeepsInfinities) {
  expect({1}, numbers(complex64, {infinity, 2}), {1}, numbers(complex64, {1, -infinity}),
         numbers(complex64, {infinity, -infinity}));
}

// In float16 each product would overflow.
TEST_P(Axpby, HalvesRoundOnce) {
  expect({1024}, numbers(float16, {1025}), {-1024}, numbers(float16, {1024}), numbers(float16, {1024}));
}

}  // namespace
}  // namespace treefold::test
