// Shapes on both sides of the sizes at which a tiled or threaded back end changes its strategy.
#include <set>

#include "conformance/variants.hpp"
#include "support/backends.hpp"

namespace treefold::test {
namespace {

std::set<std::int64_t> lengths_around_powers_of_two() {
  std::set<std::int64_t> lengths;
  for (std::int64_t power = 2; power <= 1 << 14; power *= 2) lengths.insert({power - 1, power, power + 1});
  return lengths;
}

// The benchmark's matrices and some more widths, scaled to about `size` elements.
std::vector<Dims> matrices(std::int64_t size) {
  std::int64_t side = 1;
  while (2 * side * side < size) side *= 2;
  std::vector<Dims> shapes = {{3, size / 3}, {1027, size / 1027}, {side, side}, {size / 32064 + 1, 32064}};
  for (const int width : {2, 3, 5, 33, 64, 200, 1027}) shapes.push_back({size / width, width});
  return shapes;
}

class Shapes : public BackendTest {
 protected:
  void check_variants(const Case& base) const {
    for (const Case& call : variants(base)) check(call);
  }

  void check_each_size(const Dims& shape, int axis) const {
    for (const DType type : one_type_per_size)
      check_variants({.in = type, .out = type, .shape = shape, .axes = Dims{axis}});
  }

  // Takes the variants in turn, for arrays too large to run them all.
  void check_one_variant(const Case& base) {
    const std::vector<Case> calls = variants(base);
    check(calls[turn_++ % calls.size()]);
  }

 private:
  std::size_t turn_ = 0;
};
TREEFOLD_ON_EVERY_BACKEND(Shapes);

TEST_P(Shapes, OneLineOfLengthsAroundPowersOfTwo) {
  for (const std::int64_t length : lengths_around_powers_of_two()) check_each_size({length}, 0);
}

TEST_P(Shapes, RowsOfLengthsAroundPowersOfTwo) {
  for (const std::int64_t length : lengths_around_powers_of_two())
    check_each_size({length < 200 ? 70 : 3, length}, 1);
}

TEST_P(Shapes, LinesOfTwoAxesThatDoNotMerge) {
  for (const Dims& shape : {Dims{3000, 2, 7}, Dims{90, 3, 196}, Dims{9, 2, 4096}, Dims{4, 2, 9001}}) {
    for (const DType type : {uint8, float16, float32, float64}) {
      for (const Op op : {Op::sum, Op::argmax})
        check({.op = op, .in = type, .shape = shape, .axes = Dims{0, 2}});
    }
  }
}

TEST_P(Shapes, TinyAxesInsideALongOne) {
  check({.shape = {3000, 2, 2, 2, 2}, .axes = Dims{1, 3}});
  const Dims shape = {3, 3, 3, 2000};
  for (const Form form : every_form)
    check({.form = form, .shape = shape, .axes = Dims{0}, .in_layout = {column_major_strides(shape)}});
  check({.form = inclusive, .op = Op::prod, .in = complex128, .shape = {100, 32, 3}, .axes = Dims{1}});
}

TEST_P(Shapes, ColumnsOfLengthsAroundPowersOfTwo) {
  for (const std::int64_t length : lengths_around_powers_of_two())
    check_each_size({length, length < 200 ? 70 : 3}, 0);
}

TEST_P(Shapes, EveryShortSide) {
  for (int side = 1; side <= 70; ++side) {
    for (const int axis : {0, 1}) {
      for (const Form form : {reduction, inclusive}) {
        check({.form = form, .shape = {1100, side}, .axes = Dims{axis}});
        check({.form = form, .shape = {side, 300}, .axes = Dims{axis}});
      }
    }
  }
}

TEST_P(Shapes, MatricesAlongRows) {
  for (const Dims& shape : matrices(70'000)) check_each_size(shape, 1);
}

TEST_P(Shapes, MatricesDownColumns) {
  for (const Dims& shape : matrices(70'000)) check_each_size(shape, 0);
}

TEST_P(Shapes, MiddleAxis) {
  for (const Dims& shape : {Dims{3, 260, 128}, Dims{5, 4100, 3}, Dims{300, 7, 33}}) check_each_size(shape, 1);
}

TEST_P(Shapes, MatricesOfManyTiles) {
  for (const Form form : {reduction, inclusive}) {
    for (const Dims& shape : matrices(1'200'000)) {
      for (const int axis : {0, 1}) check({.form = form, .shape = shape, .axes = Dims{axis}});
    }
    check({.form = form, .shape = {4, 4096, 128}, .axes = Dims{1}});
  }
}

// More than 32 tiles down a column, for narrow and wide strips and each element size.
TEST_P(Shapes, LongColumns) {
  for (const DType type : one_type_per_size) {
    for (const Dims& shape : {Dims{300'001, 3}, Dims{40'003, 16}, Dims{17'001, 36}, Dims{4'500, 132}})
      check_one_variant({.in = type, .out = type, .shape = shape, .axes = Dims{0}});
  }
}

TEST_P(Shapes, LinesOfMillions) {
  check_variants({.shape = {(1 << 21) + (1 << 19) + 12'345}});
  for (const DType type : one_type_per_size) {
    const std::int64_t length = (std::int64_t{1} << (size_of(type) > 4 ? 20 : 21)) + 77'777;
    check({.in = type, .out = type, .shape = {length}});
    check({.form = inclusive, .in = type, .out = type, .shape = {length}});
    check_one_variant({.in = type, .out = type, .shape = {2, length / 2}, .axes = Dims{1}});
  }
}

// More than 1024 tiles of 16384 elements: a second level for a reduction, and a third for a scan.
TEST_P(Shapes, LineOfMoreThan1024Tiles) {
  for (const Form form : {reduction, inclusive}) check({.form = form, .shape = {(1 << 24) + 35 * 16384 + 5}});
}

// Their accumulators differ in size from their elements, or they may take a cheaper route.
TEST_P(Shapes, OtherOperatorsAndConversions) {
  const std::vector<Case> kinds = {{.op = Op::sum, .in = int32, .out = int32},
                                   {.op = Op::sum, .in = int8},
                                   {.op = Op::sum, .in = float32, .out = float64},
                                   {.op = Op::prod, .in = float32},
                                   {.op = Op::prod, .in = complex64},
                                   {.op = Op::max, .in = float32},
                                   {.op = Op::min, .in = int64},
                                   {.op = Op::argmax, .in = float32},
                                   {.op = Op::argmin, .in = int16},
                                   {.op = Op::any, .in = boolean},
                                   {.op = Op::all, .in = float64}};
  for (Case call : kinds) {
    for (const Dims& shape : matrices(70'000)) {
      call.shape = shape;
      for (const int axis : {0, 1}) {
        call.axes = Dims{axis};
        check_one_variant(call);
      }
      check_one_variant(call);  // an odd number of turns, so that each axis meets every variant
    }
    call.shape = {600'011};
    call.axes = Dims{0};
    check(call);
    call.form = is_arg(call.op) ? reduction : inclusive;
    call.in_layout.shift = 1;
    check(call);
  }
}

TEST_P(Shapes, AxesThatDoNotMerge) {
  for (const DType type : one_type_per_size) {
    check({.in = type, .out = type, .shape = {70, 5, 301}, .axes = Dims{0, 2}});
    check({.in = type, .out = type, .shape = {33, 4, 130, 6}, .axes = Dims{0, 2}});
    check_variants({.in = type, .out = type, .shape = {130, 301}, .in_layout = {.strides = {1, 130}}});
    check_variants({.in = type, .out = type, .shape = {130, 301}, .in_layout = {.strides = {304, 1}}});
  }
  check_variants({.shape = {1100, 601}, .in_layout = {.strides = {1, 1100}}});
}

// Each row's aligned blocks then start at another column.
TEST_P(Shapes, LongLinesThatRunAcrossMemory) {
  const auto across = [&](Case call) {
    call.in_layout.strides = column_major_strides(call.shape);
    check(call);
  };
  for (const Dims& shape : {Dims{1024, 1024}, Dims{5, 210'001}, Dims{8161, 129}, Dims{37, 171, 167}})
    across({.shape = shape});
  for (const DType type : {float16, float64, complex128}) across({.in = type, .shape = {1031, 1019}});
  across({.op = Op::mean, .in = int32, .shape = {1031, 1019}});
  across({.shape = {1031, 1019}, .initial = 0.3, .skip_nan = true, .flavour = Flavour::non_finite});
  across({.shape = {1031, 1019}, .flavour = Flavour::signed_zeros});
  check({.shape = {2, 70, 3, 2501}, .axes = Dims{1, 3}, .in_layout = {.strides = {80, -1, -160, 500}}});
}

TEST_P(Shapes, NarrowTypesAtEveryAlignment) {
  for (int shift = 0; shift < 16; ++shift) {
    const Layout shifted = {.shift = shift};
    for (const DType type : {boolean, int8, uint8, int16, uint16, float16}) {
      const Form form = shift % 3 == 0 ? inclusive : reduction;
      for (const auto& [shape, axis] : {std::pair{Dims{2, 17'000 + shift}, 1},
                                        {Dims{60, 5 + 19 * shift}, 1},
                                        {Dims{2100 + shift, 2 + shift}, 0},
                                        {Dims{600, 33 + shift}, 0}}) {
        check({.form = form,
               .in = type,
               .shape = shape,
               .axes = Dims{axis},
               .in_layout = shifted,
               .out_layout = shifted});
      }
    }
  }
}

// A back end may add these in fewer than 64 bits for part of the way.
TEST_P(Shapes, NarrowIntegersAtTheEndsOfTheirRange) {
  struct End {
    DType type;
    std::int64_t stored;
    std::int64_t value;
  };
  for (const auto& [type, stored, value] : {End{boolean, 128, 1}, End{int8, -128, -128}, End{uint8, 255, 255},
                                            End{int16, -32768, -32768}, End{uint16, 65535, 65535}}) {
    for (const auto& [shape, axis] :
         {std::pair{Dims{2, 70'000}, 1}, {Dims{2, 70'001}, 1}, {Dims{70'001, 3}, 0}, {Dims{4099, 40}, 0}}) {
      const Case call = {.in = type, .shape = shape, .axes = Dims{axis}};
      const Array input = integers(type, std::vector(element_count(shape), stored)).reshaped(shape);
      test::check(executor(), call, input,
                  integers(call.out_type(), std::vector(shape[1 - axis], value * shape[axis])));
    }
  }
}

TEST_P(Shapes, OutputLaidOutUnlikeInput) {
  for (const int axis : {0, 1}) {
    for (const Dims& strides : {Dims{1, 1500}, Dims{-70, 1}, Dims{70, -1}, Dims{150, 2}}) {
      const Layout other = {.strides = strides};
      check({.form = inclusive, .shape = {1500, 70}, .axes = Dims{axis}, .out_layout = other});
      check({.form = exclusive, .shape = {1500, 70}, .axes = Dims{axis}, .in_layout = other});
      check({.shape = {1500, 70}, .axes = Dims{axis}, .in_layout = other, .out_layout = {.strides = {-3}}});
    }
  }
}

}  // namespace
}  // namespace treefold::test
