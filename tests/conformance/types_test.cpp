// Every operator on every pair of types: the right answer, or a refusal that names the type.
#include <string>

#include "support/backends.hpp"
#include "support/data.hpp"
#include "support/expect_error.hpp"
#include "support/placed_array.hpp"

namespace treefold::test {
namespace {

std::vector<Case> every_operation() {
  std::vector<Case> calls;
  for (const Op op : every_op) {
    for (const DType in : every_type) {
      for (const DType out : every_type)
        calls.push_back({.op = op, .in = in, .out = out, .seed = calls.size()});
    }
  }
  return calls;
}

using Types = BackendTest;
TREEFOLD_ON_EVERY_BACKEND(Types);

TEST_P(Types, EveryAcceptedPair) {
  for (Case call : every_operation()) {
    for (const int axis : {0, 1}) {
      call.shape = axis == 0 ? Dims{300, 9} : Dims{2, 2100};
      call.axes = Dims{axis};
      for (const Form form : {reduction, axis == 0 ? exclusive : inclusive}) {
        call.form = form;
        if (call.is_offered()) check(call);
      }
    }
  }
}

TEST_P(Types, EveryAcceptedPairWithAnInitialValue) {
  for (Case call : every_operation()) {
    call.form = scans(call.op) ? every_form[call.seed % 3] : reduction;
    call.shape = {40, 7};
    call.axes = Dims{1};
    if (!call.is_offered() || !takes_initial(call.op)) continue;
    call.initial = make_initial(call);
    check(call);
  }
}

TEST_P(Types, SpecialValuesOfEveryType) {
  for (Case call : every_operation()) {
    const bool widest = call.out == float64 && call.op == Op::sum;
    if (call.out != result_dtype(call.op, call.in) && !widest) continue;
    for (const Flavour flavour : {Flavour::non_finite, Flavour::signed_zeros, Flavour::subnormal}) {
      call.flavour = flavour;
      for (const Form form : {reduction, inclusive}) {
        const bool rows = ++call.seed % 3 != 0;
        call.form = form;
        call.shape = rows ? Dims{12, 333} : Dims{133, 20};
        call.axes = Dims{rows ? 1 : 0};
        if (call.is_offered()) check(call);
      }
    }
  }
}

TEST_P(Types, EveryPairOfFloatsSkippingNan) {
  for (Case call : every_operation()) {
    if (!is_inexact(call.in)) continue;
    call.skip_nan = true;
    call.flavour = Flavour::non_finite;
    // The shortest lines are often all NaN.
    for (const Dims& shape : {Dims{300, 2}, Dims{5, 2100}}) {
      call.shape = shape;
      call.axes = Dims{1};
      call.form = scans(call.op) ? every_form[++call.seed % 3] : reduction;
      if (call.is_offered()) check(call);
    }
  }
}

// Every bit pattern is converted on the way in, and rounded on the way out.
TEST_P(Types, EveryHalfValue) {
  for (const DType type : {float16, bfloat16}) {
    Array pairs = make_input({.in = type, .shape = {1 << 16, 2}});
    for (std::int64_t bits = 0; bits < 1 << 16; ++bits) pairs.set_bits(2 * bits, bits);
    for (const Op op : {Op::sum, Op::prod, Op::max})
      check({.form = inclusive, .op = op, .axes = Dims{1}}, pairs);
    check({.form = inclusive, .out = float32, .axes = Dims{1}}, pairs);
  }
}

TEST_P(Types, EveryOtherPairIsRefused) {
  PlacedArray in(executor(), filled(complex128, {3}, 1));
  PlacedArray out(executor(), complex128, {3});
  for (Case call : every_operation()) {
    if (call.is_offered()) continue;
    const bool unordered = (needs_order(call.op) || call.op == Op::logsumexp) && is_complex(call.in);
    const std::string culprit(name(unordered ? call.in : call.out_type()));
    for (const Form form : {reduction, scans(call.op) ? inclusive : reduction}) {
      call.form = form;
      call.shape = {3};
      expect_error(ErrorKind::type, {std::string(name(call.op)), culprit}, [&] {
        launch(executor(), call, view(in.first_element(), call.in, call.shape),
               view(out.first_element(), call.out_type(), call.out_shape()));
      });
    }
  }
  EXPECT_FALSE(out.first_changed_byte());
}

}  // namespace
}  // namespace treefold::test
