// Every kernel and operator on a few hundred elements, which is what Oclgrind has time for. The tuning is so
// small that they still make several pieces and rounds. Outputs and scratch start uninitialised.
#include "fixture.hpp"
#include "opencl/dispatch.hpp"
#include "support/product_check.hpp"
#include "support/ragged_check.hpp"

namespace treefold::test {
namespace {

enum class Programs : bool { general, specialised };

class EveryKernel : public OnOpenCl {
 protected:
  // On a new queue, whose scratch has never been written.
  static Executor small(int tile_group_size, Programs programs = Programs::general) {
    auto setting = detail::opencl::setting_of(on_opencl(cl::CommandQueue(own_context(), device())()));
    setting.tuning = {.most_run = 4,
                      .tile_group_size = tile_group_size,
                      .group_size = 3,
                      .busy_items = 20,
                      .wide_rows = 4,
                      .segment_run_bits = 1,
                      .specialise_from = programs == Programs::general ? 1 << 30 : 0,
                      .key_share = 7,
                      .digit_bits = 2,
                      .suspect_bits = 4};
    return executor_with(setting);
  }

  static void check_on(const Executor& executor, Case call) {
    call.margins = Margins::exact;
    check(executor, call);
  }

  static void check_ragged(RaggedCase call, Programs programs = Programs::general) {
    call.each.margins = Margins::exact;
    call.lengths = {0, 3, 150, 0, 1, 9, 8, 40};
    RaggedRun run(small(1, programs), call, make_ragged_input(call));
    run.run();
    run.check_results();
  }
};

TEST_F(EveryKernel, Tiles) {
  for (const Form form : every_form) {
    for (const int axis : {0, 1})
      check_on(small(7), {.form = form, .shape = axis == 0 ? Dims{75, 3} : Dims{2, 150}, .axes = Dims{axis}});
    check_on(
        small(16),
        {.form = form, .shape = {7, 13}, .axes = Dims{1}, .initial = 0.3, .in_place = form != reduction});
    check_on(small(16, Programs::specialised), {.form = form, .shape = {333}});
    // Rows of three lanes, in teams of four, and a last team that is not full.
    check_on(small(16, Programs::specialised), {.form = form, .shape = {7, 11}, .axes = Dims{1}});
  }
}

TEST_F(EveryKernel, ShortLines) {
  for (const Form form : every_form) {
    const Executor executor = small(1, Programs::specialised);
    check_on(executor, {.form = form, .shape = {2, 11}, .axes = Dims{0}, .in_place = form != reduction});
    check_on(executor, {.form = form, .shape = {11, 3}, .axes = Dims{1}, .initial = 0.3});
  }
}

TEST_F(EveryKernel, Pieces) {
  for (const Form form : every_form) {
    for (const int axis : {0, 1}) check_on(small(1), {.form = form, .shape = {21, 23}, .axes = Dims{axis}});
    check_on(small(1, Programs::specialised), {.form = form, .shape = {333}});
    check_on(small(1, Programs::specialised), {.form = form, .shape = {9, 23}, .axes = Dims{0}});  // in step
  }
  check_on(small(1), {.shape = {2, 3, 2, 3, 2, 3}, .axes = Dims{0, 2, 4}});
  check_on(small(1), {.shape = {0, 3}, .axes = Dims{0}});
}

TEST_F(EveryKernel, Operators) {
  for (Case call : {Case{.op = Op::prod, .in = complex64}, Case{.form = inclusive, .op = Op::max, .in = int8},
                    Case{.op = Op::argmin, .in = float16, .skip_nan = true},
                    Case{.op = Op::all, .in = float64}, Case{.op = Op::var, .in = bfloat16},
                    Case{.op = Op::std, .skip_nan = true}, Case{.op = Op::count, .skip_nan = true},
                    Case{.op = Op::norm}, Case{.form = exclusive, .op = Op::logsumexp}}) {
    call.shape = {70};
    check_on(small(4), call);
  }
  const Executor executor = small(4);
  const auto ones = to_device(executor, std::vector<float>(70, 1));
  Buffer<float> out(executor, {70});
  linear_recurrence(executor, ones, ones, out, {.initial = 5});
  EXPECT_EQ(out.to_vector().back(), 75);
  transform_scan(executor, 70, out, OpenClFunction<int>{"int apply(long i) { return i; }"},
                 OpenClOperator<float>{"float combine(float a, float b) { return a + b; }"});
  EXPECT_EQ(out.to_vector().back(), 69 * 35);
}

TEST_F(EveryKernel, SegmentsAndKeys) {
  for (const RaggedCase& call : every_call({.spare = 2})) check_ragged(call);
  check_ragged({.each = {.op = Op::var}, .features = {2}, .fill = 1.0F, .index_type = int64},
               Programs::specialised);
}

TEST_F(EveryKernel, Products) {
  for (const bool transpose : {false, true}) {
    for (ProductCase call :
         {ProductCase{.shape = {9, 40}, .beta = {1, 3, true, Coefficient::device}},
          ProductCase{.matrix = Matrix::csr, .rows = {3, 0, 70, 9}, .columns = 11, .spare = 2}}) {
      call.transpose = transpose;
      call.margins = Margins::exact;
      const ProductInput input = make_product_input(call);
      EXPECT_EQ(run_product(small(4), call, input).bytes, product_reference(call, input).bytes);
    }
  }
}

TEST_F(EveryKernel, Faults) {
  for (const bool transpose : {false, true}) {
    for (const auto indices : {&ProductInput::offsets, &ProductInput::columns}) {
      const ProductCase call = {
          .matrix = Matrix::csr, .transpose = transpose, .rows = {3, 0, 70, 9}, .columns = 11};
      ProductInput input = make_product_input(call);
      for (const int index : {3, 4}) (input.*indices).set(index, 5000);
      expect_error(ErrorKind::value, {"[3] is 5000"}, [&] { run_product(small(4), call, input); });
    }
  }
}

// For oclgrind.sh, which must fail on it.
TEST_F(EveryKernel, DISABLED_APlantedReadOfNothing) {
  const Executor executor = small(4);
  reduce(executor, Buffer<float>(executor, {9}), sum);
}

}  // namespace
}  // namespace treefold::test
