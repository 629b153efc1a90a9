#include "support/product_check.hpp"

#include "support/stage.hpp"
#include "treefold/matvec.hpp"

namespace treefold::test {
namespace {

Stage multiplied(const Executor& executor, const ProductCase& call, const ProductInput& input) {
  Stage stage(executor, describe(call), call.margins);
  const AnyView entries = stage.input("entries", input.entries, call.layout);
  const AnyView x = stage.input("x", input.x, call.x_layout);
  const AnyView y = stage.input_and_output("y", input.y, call.y_layout);
  const MatvecOptions options = {stage.factor("alpha", call.alpha), stage.factor("beta", call.beta),
                                 call.transpose};
  if (call.matrix == Matrix::dense) {
    stage.run([&] { matvec(executor, entries, x, y, options); });
    return stage;
  }
  const CsrMatrix matrix =
      csr(stage.input("offsets", input.offsets, call.index_layout),
          stage.input("columns", input.columns, call.index_layout), entries, input.shape);
  std::optional<CsrPlan> plan;
  stage.run([&] {
    if (call.matrix == Matrix::csr) return matvec(executor, matrix, x, y, options);
    const CsrPlanOptions prepared = {.transpose = call.matrix == Matrix::plan_both_ways};
    matvec(executor, plan.emplace(executor, matrix, prepared), x, y, options);
  });
  return stage;
}

}  // namespace

Array run_product(const Executor& executor, const ProductCase& call, const ProductInput& input) {
  return multiplied(executor, call, input).fetch("y");
}

void ProductTest::check(const ProductCase& call, const ProductInput& input) const {
  expect_no_error(describe(call), [&] {
    const Stage stage = multiplied(executor(), call, input);
    stage.expect("y", product_reference(call, {input.shape, stage.placed("entries"), stage.placed("x"),
                                               input.y, input.offsets, input.columns}));
  });
}

void ProductTest::check_both_ways(ProductCase call) const {
  for (const bool transpose : {false, true}) {
    call.transpose = transpose;
    check(call);
  }
}

}  // namespace treefold::test
