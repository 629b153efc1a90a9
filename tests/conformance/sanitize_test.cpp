// A compact set for memory and race checkers. Allocations are exact, so that a step past an end is seen.
#include "conformance/variants.hpp"
#include "support/backends.hpp"
#include "support/expect_error.hpp"
#include "support/product_check.hpp"
#include "support/ragged_check.hpp"

namespace treefold::test {
namespace {

class Sanitize : public BackendTest {
 protected:
  void check_exactly(Case call) const {
    call.margins = Margins::exact;
    check(call);
  }

  // Every variant in float32, and two in turn of a narrower and a wider type.
  void check_shape(const Dims& shape, int axis) {
    for (const Case& call : variants({.shape = shape, .axes = Dims{axis}})) check_exactly(call);
    const bool even = turn_ % 2 == 0;
    for (const DType type : {even ? uint8 : float16, even ? float64 : complex128}) {
      const std::vector<Case> calls = variants({.in = type, .out = type, .shape = shape, .axes = Dims{axis}});
      check_exactly(calls[turn_ / 2 % 2]);
      check_exactly(calls[2 + turn_ % 4]);
    }
    ++turn_;
  }

 private:
  std::size_t turn_ = 0;
};
TREEFOLD_ON_EVERY_BACKEND(Sanitize);

TEST_P(Sanitize, Rows) {
  for (const Dims& shape :
       {Dims{1, 37}, Dims{1, 300'007}, Dims{3, 20'001}, Dims{19, 1027}, Dims{301, 64}, Dims{5001, 3}})
    check_shape(shape, 1);
}

TEST_P(Sanitize, Columns) {
  for (const Dims& shape : {Dims{50'001, 3}, Dims{2100, 33}, Dims{1027, 64}, Dims{70, 1027}, Dims{3, 5001}})
    check_shape(shape, 0);
}

TEST_P(Sanitize, SeveralAxes) {
  check_shape({3, 300, 40}, 1);
  for (const DType type : {int16, float32, complex64}) {
    check_exactly({.in = type, .shape = {40, 5, 301}, .axes = Dims{0, 2}});
    check_exactly({.in = type, .shape = {9, 4, 70, 6}, .axes = Dims{0, 2}});
    check_exactly({.form = inclusive, .in = type, .shape = {130, 201}, .in_layout = {.strides = {1, 130}}});
  }
}

TEST_P(Sanitize, ASumAcrossMemory) {
  check_exactly({.shape = {1031, 1019}, .in_layout = {.strides = {1, 1031}}});
}

// Vectors that straddle a line's ends must not reach past the array's.
TEST_P(Sanitize, NarrowTypes) {
  for (const DType type : {boolean, int16, bfloat16}) {
    for (const Form form : {reduction, inclusive}) {
      for (const auto& [shape, axis] :
           {std::pair{Dims{3, 20'001}, 1}, {Dims{301, 7}, 1}, {Dims{5001, 9}, 0}, {Dims{1100, 35}, 0}})
        check_exactly({.form = form, .in = type, .shape = shape, .axes = Dims{axis}});
    }
  }
}

TEST_P(Sanitize, OtherOperators) {
  for (const int axis : {0, 1}) {
    const Dims shape = axis == 0 ? Dims{9001, 5} : Dims{2, 40'001};
    check_exactly({.op = Op::argmax, .shape = shape, .axes = Dims{axis}});
    check_exactly({.op = Op::any, .in = boolean, .shape = shape, .axes = Dims{axis}});
    check_exactly({.form = inclusive, .op = Op::min, .in = int32, .shape = shape, .axes = Dims{axis}});
    check_exactly({.form = exclusive, .op = Op::prod, .in = complex64, .shape = shape, .axes = Dims{axis}});
    check_exactly({.form = inclusive, .in = int8, .shape = shape, .axes = Dims{axis}});
  }
}

TEST_P(Sanitize, Options) {
  for (const int axis : {0, 1}) {
    check_exactly(
        {.form = exclusive, .shape = {37, 1100}, .axes = Dims{axis}, .initial = 0.3, .in_place = true});
    check_exactly({.form = inclusive,
                   .shape = {1100, 37},
                   .axes = Dims{axis},
                   .in_layout = {.strides = {-80, 2}},
                   .out_layout = {.strides = {1, 1103}}});
    check_exactly({.shape = {0, 5}, .axes = Dims{axis}});
  }
}

// Empty, short and long lines, and one of more than a group of pieces.
Lengths all_sorts() { return short_mix() + repeated(0, 1100) + Lengths{34'001} + uniform_lengths(300, 0, 9); }

using SanitizeRagged = RaggedTest;
TREEFOLD_ON_EVERY_BACKEND(SanitizeRagged);

TEST_P(SanitizeRagged, EveryCall) {
  check_every_call({.each = {.margins = Margins::exact}, .lengths = all_sorts()});
  check_every_call({.each = {.margins = Margins::exact},
                    .lengths = short_mix(),
                    .features = {5},
                    .index_type = int64,
                    .spare = 3});
  check_every_call({.each = {.margins = Margins::exact}, .lengths = {0, 0}});
}

TEST_P(SanitizeRagged, OtherOperatorsAndTypes) {
  for (Case each : {Case{.op = Op::argmax}, Case{.op = Op::var, .in = float64}, Case{.in = float16},
                    Case{.form = exclusive, .in = complex128, .reverse = true, .in_place = true},
                    Case{.form = inclusive, .op = Op::max, .in = uint8}}) {
    each.margins = Margins::exact;
    check({.each = each, .lengths = all_sorts()});
  }
}

TEST_P(SanitizeRagged, Faults) {
  for (const RaggedCase& call :
       every_call({.each = {.margins = Margins::exact}, .lengths = short_mix(), .index_type = int64})) {
    if (finds_runs(call.by) && !call.reduces()) continue;
    for (const std::int64_t bad : {std::int64_t{-1}, call.elements() + 1, INT64_MAX}) {
      RaggedInput input = make_ragged_input(call);
      input.indices.set(9, bad);
      if (finds_runs(call.by)) input.results = 4;
      expect_error(finds_runs(call.by) ? ErrorKind::shape : ErrorKind::value, {},
                   [&] { static_cast<void>(run(call, input)); });
    }
  }
}

using SanitizeMatvec = ProductTest;
TREEFOLD_ON_EVERY_BACKEND(SanitizeMatvec);

TEST_P(SanitizeMatvec, DenseAndSparse) {
  check_both_ways(
      {.shape = {67, 1030}, .beta = {1, 3, true, Coefficient::device}, .margins = Margins::exact});
  for (const Matrix matrix : sparse_forms)
    check_both_ways({.matrix = matrix, .rows = all_sorts(), .columns = 301, .margins = Margins::exact});
  check_both_ways({.matrix = Matrix::csr,
                   .type = float16,
                   .rows = short_mix(),
                   .columns = 9,
                   .spare = 2,
                   .column_type = int64,
                   .alpha = {0.5},
                   .margins = Margins::exact});
}

TEST_P(SanitizeMatvec, Faults) {
  for (const Matrix matrix : sparse_forms) {
    for (const bool transpose : {false, true}) {
      const ProductCase call = {.matrix = matrix,
                                .transpose = transpose,
                                .rows = short_mix(),
                                .columns = 50,
                                .margins = Margins::exact};
      for (const auto indices : {&ProductInput::offsets, &ProductInput::columns}) {
        for (const std::int32_t bad : {-1, 5000}) {
          ProductInput input = make_product_input(call);
          (input.*indices).set(9, bad);
          expect_error(ErrorKind::value, {"[9] is"}, [&] { static_cast<void>(run(call, input)); });
        }
      }
    }
  }
}

}  // namespace
}  // namespace treefold::test
