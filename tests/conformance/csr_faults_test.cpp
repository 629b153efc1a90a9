// Bad offsets and columns, which only a kernel can see. Every back end reports them in the same words.
#include "support/expect_error.hpp"
#include "support/product_check.hpp"
#include "support/stage.hpp"
#include "treefold/matvec.hpp"

namespace treefold::test {
namespace {

using std::to_string;

class CsrFaults : public ProductTest {
 protected:
  // With and without a plan and the transpose, once `spoil` has changed the input.
  void expect_fault(ProductCase call, const std::string& problem,
                    const std::function<void(ProductInput&)>& spoil) const {
    for (const Matrix matrix : sparse_forms) {
      const bool in_plan =
          matrix == Matrix::plan_both_ways || (matrix == Matrix::plan && problem.starts_with("offsets"));
      for (const bool transpose : {false, true}) {
        call.matrix = matrix;
        call.transpose = transpose;
        SCOPED_TRACE(describe(call));
        ProductInput input = make_product_input(call);
        spoil(input);
        expect_message(ErrorKind::value, (in_plan ? "CsrPlan: " : "matvec: ") + problem,
                       [&] { static_cast<void>(run(call, input)); });
        check({.matrix = matrix, .transpose = transpose, .rows = {2, 0, 1100}, .columns = 3});
      }
    }
  }
};
TREEFOLD_ON_EVERY_BACKEND(CsrFaults);

struct BadIndex {
  DType type;
  std::int64_t value;
  std::string text;
};

const std::vector<BadIndex> wild = {{int32, -1, "-1"},
                                    {int32, INT32_MAX, "2147483647"},
                                    {uint32, -1, "4294967295"},
                                    {int64, (1LL << 32) + 2, "4294967298"},
                                    {int64, INT64_MIN, "-9223372036854775808"},
                                    {uint64, -1, "18446744073709551615"}};

TEST_P(CsrFaults, ColumnsOutOfRange) {
  for (const BadIndex& bad : wild) {
    expect_fault({.rows = {2, 0, 7}, .columns = 5, .column_type = bad.type},
                 "columns[4] is " + bad.text + ", but with 5 columns it must be from 0 to 4",
                 [&](ProductInput& input) { input.columns.set_bits(4, bad.value); });
  }
  expect_fault({.type = float16, .rows = {2, 0, 7}, .columns = 5, .spare = 3, .alpha = {2}, .beta = {1}},
               "columns[11] is 5, but with 5 columns it must be from 0 to 4",
               [](ProductInput& input) { input.columns.set_bits(11, 5); });
}

TEST_P(CsrFaults, EntriesButNoColumns) {
  expect_fault({.rows = {0, 2}, .columns = 0}, "columns[0] is 0, but with 0 columns there can be none",
               [](ProductInput& input) { input.columns = integers(int32, {0, 0}); });
}

TEST_P(CsrFaults, TheLowestColumnWins) {
  const Lengths rows = repeated(3, 2000) + Lengths{34'000} + repeated(100, 20);
  for (const std::int64_t first : {41'999, 39'000, 6000, 17}) {
    expect_fault({.rows = rows, .columns = 99},
                 "columns[" + to_string(first) + "] is 99, but with 99 columns it must be from 0 to 98",
                 [&](ProductInput& input) {
                   for (std::int64_t i = first; i < rows.total(); i += i < first + 40 ? 1 : 777)
                     input.columns.set_bits(i, i == first ? 99 : -i);
                 });
  }
}

TEST_P(CsrFaults, BadOffsets) {
  for (const BadIndex& bad : wild) {
    for (const int index : {0, 3}) {
      expect_fault(
          {.rows = {2, 0, 7}, .columns = 5, .offset_type = bad.type},
          "offsets[" + to_string(index) + "] is " + bad.text + ", but with 9 values it must be from 0 to 9",
          [&](ProductInput& input) { input.offsets.set_bits(index, bad.value); });
    }
  }
  expect_fault({.columns = 5}, "offsets[0] is 1, but with 0 values it must be from 0 to 0",
               [](ProductInput& input) { input.offsets.set_bits(0, 1); });
}

TEST_P(CsrFaults, OffsetsComeBeforeColumns) {
  expect_fault({.rows = repeated(5, 3000), .columns = 7},
               "offsets[2999] is 4, but offsets[2998] is 14990, and offsets must not decrease",
               [](ProductInput& input) {
                 input.columns.set_bits(0, 7);
                 input.offsets.set_bits(2999, 4);
               });
}

// Where faults wait for `wait`, the caller is left holding such a plan.
TEST_P(CsrFaults, APlanOfBadOffsetsStaysWithinTheArrays) {
  Stage stage(executor(), "a bad plan");
  const CsrMatrix matrix = csr(stage.input("offsets", integers(int32, {0, INT32_MAX, -9, 4})),
                               stage.input("columns", integers(int32, {0, 1, 2, 0})),
                               stage.input("values", filled(float32, {4}, 1)), {3, 3});
  const AnyView x = stage.input("x", filled(float32, {3}, 1));
  const std::array ys = {stage.output("y", float32, {3}), stage.output("a wider y", complex128, {3})};
  std::optional<CsrPlan> plan;
  expect_error(ErrorKind::value, {"CsrPlan: offsets[1]"},
               [&] { stage.run([&] { plan.emplace(executor(), matrix); }); });
  if (!plan) return;
  for (const AnyView& y : ys) {
    for (const bool transpose : {false, true}) {
      try {
        stage.run([&] { matvec(executor(), *plan, x, y, {.transpose = transpose}); });
      } catch (const Error& error) {
        EXPECT_EQ(error.kind(), ErrorKind::value) << error.what();
      }
    }
  }
}

}  // namespace
}  // namespace treefold::test
