// Dense and sparse matrix-vector products.
#include <algorithm>

#include "support/product_check.hpp"
#include "support/stage.hpp"
#include "treefold/matvec.hpp"

namespace treefold::test {
namespace {

constexpr std::array product_types = {float16,    bfloat16, float32, float64, complex64,
                                      complex128, int8,     uint32,  int64};
const std::array<Layout, 4> vector_layouts = {{{{1}, 1}, {{3}, 0}, {{-1}, 0}, {{-2}, 3}}};

// Each type of result with each type of matrix that it takes, and some type of x.
std::vector<ProductCase> mixed_types(const ProductCase& base) {
  Random random(1);
  std::vector<ProductCase> calls;
  for (const DType out : every_type) {
    std::vector<DType> inputs;
    std::ranges::copy_if(every_type, std::back_inserter(inputs),
                         [&](DType in) { return accepts(Op::sum, in, out); });
    for (const DType in : inputs) {
      ProductCase call = base;
      call.type = in;
      call.x_type = random.pick(inputs);
      call.y_type = out;
      call.transpose = random.chance(0.5);
      call.beta = {random.between(0, 1) * 3};
      if (out != boolean) calls.push_back(call);
    }
  }
  return calls;
}

// Each coefficient as alpha and as beta.
std::vector<ProductCase> every_coefficient(ProductCase call) {
  std::vector<ProductCase> calls;
  for (const DType type : {float16, float32, float64, complex64, int32}) {
    Random random(1);
    const std::vector<Coefficient> factors = coefficients_for(type);
    call.type = type;
    for (const Coefficient& factor : factors) {
      call.transpose = random.chance(0.5);
      call.alpha = factor;
      call.beta = {0};
      calls.push_back(call);
      call.alpha = random.chance(0.5) ? Coefficient{1} : random.pick(factors);
      call.beta = factor;
      calls.push_back(call);
    }
  }
  return calls;
}

using DenseMatvec = ProductTest;
TREEFOLD_ON_EVERY_BACKEND(DenseMatvec);

TEST_P(DenseMatvec, ShapesInBothLayouts) {
  for (const Dims& shape : {Dims{1, 1}, Dims{1, 70}, Dims{7, 5}, Dims{33, 31}, Dims{256, 256}, Dims{1027, 3},
                            Dims{65, 1025}, Dims{2, 40'001}}) {
    check_both_ways({.shape = shape});
    check_both_ways(
        {.shape = shape, .alpha = {0.3}, .beta = {-1.1}, .layout = {column_major_strides(shape)}});
  }
}

TEST_P(DenseMatvec, EveryTypeAndFlavour) {
  for (const DType type : product_types) {
    for (const Flavour flavour : every_flavour) {
      check_both_ways({.type = type, .shape = {37, 130}, .flavour = flavour});
      check_both_ways({.type = type, .shape = {600, 8}, .alpha = {3}, .beta = {5}, .flavour = flavour});
    }
  }
}

TEST_P(DenseMatvec, MixedTypes) {
  for (const ProductCase& call : mixed_types({.shape = {19, 70}})) check(call);
}

TEST_P(DenseMatvec, AlphaAndBeta) {
  for (const ProductCase& call : every_coefficient({.shape = {40, 21}})) check(call);
}

TEST_P(DenseMatvec, AnyStrides) {
  Random random(2);
  for (int i = 0; i < 150; ++i) {
    ProductCase call = {.transpose = random.chance(0.5),
                        .type = random.pick(product_types),
                        .shape = {random.between(1, 90), random.between(1, 150)},
                        .beta = {random.between(0, 1)},
                        .seed = random.bits() % 1000};
    call.layout = random_layout(random, call.shape, Repeats::sometimes);
    call.x_layout = random_layout(random, {1}, Repeats::sometimes);
    call.y_layout = random_layout(random, {1}, Repeats::never);
    check(call);
  }
}

TEST_P(DenseMatvec, EmptyExtents) {
  for (const Dims& shape : {Dims{0, 0}, Dims{0, 5}, Dims{5, 0}}) {
    check_both_ways({.shape = shape});
    check_both_ways({.type = float16, .shape = shape, .alpha = {-2}, .y_layout = {{-2}}});
    check_both_ways({.shape = shape, .beta = {.numerator = 0.3, .place = Coefficient::device}});
  }
}

using CsrMatvec = ProductTest;
TREEFOLD_ON_EVERY_BACKEND(CsrMatvec);

TEST_P(CsrMatvec, EveryMixOfRows) {
  std::uint64_t seed = 0;
  for (const Lengths& rows : length_mixes()) {
    const std::int64_t columns = std::array{5, 300, 7001}[++seed % 3];
    check_both_ways({.matrix = Matrix::csr, .rows = rows, .columns = columns, .seed = seed});
    check_both_ways({.matrix = Matrix::plan_both_ways,
                     .type = seed % 2 == 0 ? float32 : float64,
                     .rows = rows,
                     .columns = columns,
                     .spare = 3});
  }
}

TEST_P(CsrMatvec, AGiantRowAndColumn) {
  check({.matrix = Matrix::csr, .rows = {3, (1 << 20) + 1077, 0, 2}, .columns = 5000});
  check({.matrix = Matrix::plan_both_ways, .transpose = true, .rows = repeated(1031, 1025), .columns = 1});
}

TEST_P(CsrMatvec, EveryTypeAndFlavour) {
  for (const DType type : product_types) {
    std::size_t turn = 0;
    for (const Flavour flavour : every_flavour)
      check_both_ways({.matrix = sparse_forms[turn++ % 3],
                       .type = type,
                       .rows = short_mix(),
                       .columns = 90,
                       .flavour = flavour});
  }
}

// A plan is made before the type of y is known.
TEST_P(CsrMatvec, MixedTypes) {
  for (const Matrix matrix : {Matrix::csr, Matrix::plan_both_ways}) {
    for (const ProductCase& call : mixed_types({.matrix = matrix, .rows = short_mix(), .columns = 30}))
      check(call);
  }
}

TEST_P(CsrMatvec, AlphaAndBeta) {
  for (const ProductCase& call :
       every_coefficient({.matrix = Matrix::csr, .rows = every_length(0, 20), .columns = 150}))
    check(call);
}

TEST_P(CsrMatvec, EveryPairOfIndexTypes) {
  for (const DType offsets : index_types) {
    for (const DType columns : index_types) {
      for (const Matrix matrix : sparse_forms)
        check_both_ways({.matrix = matrix,
                         .rows = short_mix(),
                         .columns = 256,
                         .spare = 2,
                         .offset_type = offsets,
                         .column_type = columns});
    }
  }
}

TEST_P(CsrMatvec, EachArrayStridedInTurn) {
  for (const Matrix matrix : sparse_forms) {
    for (const Layout& layout : vector_layouts) {
      for (const auto array : {&ProductCase::layout, &ProductCase::index_layout, &ProductCase::x_layout,
                               &ProductCase::y_layout}) {
        ProductCase call = {.matrix = matrix, .rows = short_mix(), .columns = 70, .beta = {layout.shift}};
        call.*array = layout;
        check_both_ways(call);
      }
    }
    check_both_ways({.matrix = matrix, .rows = short_mix(), .columns = 70, .layout = {{0}}});
    check_both_ways({.matrix = matrix, .rows = short_mix(), .columns = 70, .x_layout = {{0}}});
  }
}

TEST_P(CsrMatvec, FewOrNoEntriesRowsOrColumns) {
  for (const Matrix matrix : sparse_forms) {
    for (const std::int64_t spare : {0, 2}) {
      for (const Lengths& rows : {Lengths(), repeated(0, 3), repeated(0, 3000)}) {
        check_both_ways({.matrix = matrix, .rows = rows, .columns = 0, .spare = spare});
        check_both_ways(
            {.matrix = matrix, .rows = rows, .columns = 3, .spare = spare, .alpha = {-1}, .beta = {spare}});
      }
      check_both_ways({.matrix = matrix, .rows = {1}, .columns = 1, .spare = spare});
    }
  }
}

TEST_P(CsrMatvec, APlanSeesNewValuesAndOutlivesItsCopies) {
  ProductCase call = {.matrix = Matrix::plan_both_ways, .rows = short_mix() + Lengths{9000}, .columns = 50};
  const ProductInput pattern = make_product_input(call);
  PlacedArray offsets(executor(), pattern.offsets);
  PlacedArray columns(executor(), pattern.columns);
  AnyBuffer values(executor(), float32, pattern.entries.shape);
  const CsrMatrix matrix = csr(offsets.view(), columns.view(), values, pattern.shape);
  const CsrPlan plan = std::vector(2, CsrPlan(executor(), matrix, {.transpose = true})).at(1);
  for (const DType type : {float32, complex128, float64, float32}) {
    for (const bool transpose : {false, true}) {
      call.y_type = type;
      call.transpose = transpose;
      ++call.seed;
      ProductInput input = make_product_input(call);
      input.columns = pattern.columns;
      values.copy_from_host(input.entries.bytes.data(), values.size_bytes());
      Stage stage(executor(), describe(call));
      const AnyView x = stage.input("x", input.x);
      const AnyView y = stage.output("y", type, input.y.shape);
      stage.run([&] { matvec(executor(), plan, x, y, {.transpose = transpose}); });
      stage.expect("y", product_reference(call, input));
    }
  }
}

}  // namespace
}  // namespace treefold::test
