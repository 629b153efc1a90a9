// Bad arguments to the ragged calls, matvec and axpby are refused by name, before anything is written.
#include <complex>
#include <memory>

#include "support/backends.hpp"
#include "support/expect_error.hpp"
#include "support/stage.hpp"
#include "treefold/matvec.hpp"
#include "treefold/segments.hpp"

namespace treefold::test {
namespace {

using enum ErrorKind;

class Refusals : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    stage_ = std::make_unique<Stage>(executor(), "a refused call");
  }
  void TearDown() override {
    stage_->run([] {});
    BackendTest::TearDown();
  }

  // A new array of zeros, which nothing may change.
  AnyView zeros(const Dims& extents, DType element = float32) {
    return stage_->input("array " + std::to_string(++arrays_), Array(element, extents));
  }

 private:
  std::unique_ptr<Stage> stage_;
  int arrays_ = 0;
};

AnyView strided(AnyView array, const Dims& extents, const Dims& strides) {
  array.shape = extents;
  array.strides = strides;
  return array;
}

class RaggedErrors : public Refusals {
 protected:
  void reduce(const AnyView& values, const AnyView& offsets, const AnyView& out, Op op = Op::sum,
              const SegmentReduceOptions& options = {}) const {
    segment_reduce(executor(), values, offsets, out, op, options);
  }
};
TREEFOLD_ON_EVERY_BACKEND(RaggedErrors);

TEST_P(RaggedErrors, Shapes) {
  const AnyView values = zeros({6});
  const AnyView offsets = zeros({3}, int32);
  const AnyView out = zeros({2});
  expect_error(shape, {"segment_reduce", "offsets has shape (3,)", "(4,)"},
               [&] { reduce(values, offsets, zeros({3})); });
  expect_error(shape, {"offsets has shape (3, 1)"}, [&] { reduce(values, zeros({3, 1}, int32), out); });
  expect_error(shape, {"values has shape ()"}, [&] { reduce(zeros({}), offsets, out); });
  expect_error(shape, {"out has shape ()"}, [&] { reduce(values, offsets, zeros({})); });
  expect_error(shape, {"out has shape (2, 4)", "(6, 3)"},
               [&] { reduce(zeros({6, 3}), offsets, zeros({2, 4})); });
  expect_error(shape, {"2^55"}, [&] { reduce(strided(values, {1LL << 56}, {0}), offsets, out); });
  expect_error(shape, {"segment_scan", "out has shape (2,)", "(6,)"},
               [&] { segment_scan(executor(), values, offsets, out, Op::sum); });
  expect_error(shape, {"offsets is empty"},
               [&] { segment_scan(executor(), values, zeros({0}, int32), zeros({6}), Op::sum); });
  expect_error(shape, {"scan_by_key", "keys has shape (3,)", "(6,)"},
               [&] { scan_by_key(executor(), offsets, values, zeros({6}), Op::sum); });
  expect_error(shape, {"scatter_reduce", "keys has shape (3,)", "(6,)"},
               [&] { scatter_reduce(executor(), values, offsets, out, Op::sum); });
}

TEST_P(RaggedErrors, TypesAndOptions) {
  const AnyView values = zeros({6});
  const AnyView offsets = zeros({3}, int32);
  const AnyView out = zeros({2});
  expect_error(type, {"offsets is int16", "32 or 64 bits"}, [&] { reduce(values, zeros({3}, int16), out); });
  for (const DType keys : {boolean, float32}) {
    expect_error(type, {"keys is " + std::string(name(keys))},
                 [&] { scatter_reduce(executor(), values, zeros({6}, keys), out, Op::sum); });
  }
  expect_error(type, {"sum of float32 cannot give int32"},
               [&] { reduce(values, offsets, zeros({2}, int32)); });
  expect_error(type, {"count gives int64"}, [&] { reduce(values, offsets, out, Op::count); });
  expect_error(value, {"count takes no initial"},
               [&] { reduce(values, offsets, zeros({2}, int64), Op::count, {.initial = 1}); });
  expect_error(value, {"ddof is 1"}, [&] { reduce(values, offsets, out, Op::sum, {.ddof = 1}); });
  expect_error(value, {"fill is 0.5", "int64"},
               [&] { reduce(values, offsets, zeros({2}, int64), Op::argmax, {.fill = 0.5}); });
  expect_error(type, {"fill is complex128"},
               [&] { reduce(values, offsets, out, Op::sum, {.fill = std::complex(1.0, 1.0)}); });
  expect_error(value, {"offsets is null"},
               [&] { reduce(values, view(static_cast<void*>(nullptr), int32, {3}), out); });
  for (const Op op : every_op) {
    if (scans(op)) continue;
    expect_error(value, {std::string(name(op)) + " has no scan"}, [&] {
      segment_scan(executor(), values, offsets, zeros({6}, result_dtype(op, float32)), op);
    });
  }
}

TEST_P(RaggedErrors, Overlap) {
  const AnyView values = zeros({6}, int32);
  const AnyView offsets = zeros({7}, int32);
  expect_error(overlap, {"out overlaps values"}, [&] { reduce(values, offsets, values); });
  expect_error(overlap, {"out overlaps offsets"},
               [&] { reduce(values, offsets, strided(offsets, {6}, {1})); });
  expect_error(overlap, {"out may overlap itself"},
               [&] { reduce(values, offsets, strided(zeros({1}, int32), {6}, {0})); });
  expect_error(overlap, {"out overlaps values", "in place"}, [&] {
    segment_scan(executor(), strided(values, {3}, {1}), offsets, strided(values, {3}, {2}), Op::sum);
  });
  expect_error(overlap, {"out overlaps keys"},
               [&] { scatter_reduce(executor(), zeros({6}, int32), values, values, Op::sum); });
}

TEST_P(RaggedErrors, TheOutputsOfReduceByKey) {
  const AnyView keys = zeros({6}, int64);
  const AnyView out = zeros({6}, int64);
  const AnyView out_keys = zeros({6}, int64);
  const AnyView runs = zeros({}, int64);
  const auto into = [&](const AnyView& run_keys, const AnyView& run_count) {
    reduce_by_key(executor(), keys, zeros({6}, int64), run_keys, out, run_count, Op::sum);
  };
  expect_error(shape, {"reduce_by_key", "out_keys has shape (5,)", "(6,)"},
               [&] { into(zeros({5}, int64), runs); });
  expect_error(type, {"out_keys is int32", "int64"}, [&] { into(zeros({6}, int32), runs); });
  expect_error(type, {"run_count is int32"}, [&] { into(out_keys, zeros({}, int32)); });
  expect_error(shape, {"run_count has shape (2,)"}, [&] { into(out_keys, zeros({2}, int64)); });
  expect_error(overlap, {"out_keys overlaps keys"}, [&] { into(keys, runs); });
  expect_error(overlap, {"out_keys overlaps out"}, [&] { into(out, runs); });
  expect_error(overlap, {"run_count overlaps out_keys"}, [&] { into(out_keys, strided(out_keys, {}, {})); });
}

TEST_P(RaggedErrors, Groupings) {
  const AnyView keys = zeros({6}, int32);
  const auto group = [&](const AnyView& by, std::int64_t groups) { return Grouping(executor(), by, groups); };
  expect_error(value, {"Grouping", "groups is -1"}, [&] { group(keys, -1); });
  expect_error(value, {"groups is", "2^55"}, [&] { group(keys, INT64_MAX); });
  expect_error(shape, {"keys has shape (2, 3)"}, [&] { group(zeros({2, 3}, int32), 2); });
  expect_error(type, {"keys is float32"}, [&] { group(zeros({6}), 2); });
  const Grouping grouping = group(keys, 2);
  expect_error(shape, {"6 keys", "(5,)"},
               [&] { scatter_reduce(executor(), zeros({5}), grouping, zeros({2}), Op::sum); });
  expect_error(shape, {"2 groups", "(3,)"},
               [&] { scatter_reduce(executor(), zeros({6}), grouping, zeros({3}), Op::sum); });
  if (executor().space() == Space::host) return;
  const Grouping on_host(on_cpu(), std::vector(6, 0), 2);
  expect_error(device, {"the grouping", "host"},
               [&] { scatter_reduce(executor(), zeros({6}), on_host, zeros({2}), Op::sum); });
}

using MatvecErrors = Refusals;
TREEFOLD_ON_EVERY_BACKEND(MatvecErrors);

TEST_P(MatvecErrors, DenseMatrices) {
  const AnyView matrix = zeros({2, 3});
  const AnyView x = zeros({3});
  const AnyView y = zeros({2});
  expect_error(shape, {"matvec", "the matrix has shape (3,)"}, [&] { matvec(executor(), x, x, y); });
  expect_error(shape, {"x has shape (2,)", "(3,)", "each column"},
               [&] { matvec(executor(), matrix, zeros({2}), y); });
  expect_error(shape, {"y has shape (2, 1)", "each row"},
               [&] { matvec(executor(), matrix, x, zeros({2, 1})); });
  expect_error(shape, {"x has shape (3,)", "each row"},
               [&] { matvec(executor(), matrix, x, y, {.transpose = true}); });
  expect_error(type, {"the matrix is float32", "float16"},
               [&] { matvec(executor(), matrix, zeros({3}, float16), zeros({2}, float16)); });
  expect_error(type, {"x is complex64", "float32"},
               [&] { matvec(executor(), matrix, zeros({3}, complex64), y); });
  expect_error(type, {"bool"},
               [&] { matvec(executor(), zeros({2, 3}, boolean), zeros({3}, boolean), zeros({2}, boolean)); });
  expect_error(overlap, {"y overlaps x"}, [&] { matvec(executor(), zeros({3, 3}), x, x); });
  expect_error(overlap, {"y overlaps the matrix"},
               [&] { matvec(executor(), matrix, x, strided(matrix, {2}, {3})); });
  expect_error(overlap, {"y may overlap itself"},
               [&] { matvec(executor(), matrix, x, strided(y, {2}, {0})); });
}

TEST_P(MatvecErrors, SparseMatricesAndPlans) {
  const AnyView offsets = zeros({3}, int32);
  const AnyView columns = zeros({4}, int32);
  const AnyView values = zeros({4}, int32);
  const AnyView x = zeros({3}, int32);
  const AnyView y = zeros({2}, int32);
  const auto refused = [&](ErrorKind kind, const std::string& phrase, const CsrMatrix& matrix) {
    expect_error(kind, {"matvec", phrase}, [&] { matvec(executor(), matrix, x, y); });
    expect_error(kind, {"CsrPlan", phrase}, [&] { static_cast<void>(CsrPlan(executor(), matrix)); });
  };
  refused(shape, "shape (2,)", csr(offsets, columns, values, {2}));
  refused(shape, "shape (2, -3)", csr(offsets, columns, values, {2, -3}));
  refused(shape, "offsets has shape (2,)", csr(zeros({2}, int32), columns, values, {2, 3}));
  refused(shape, "columns has shape (5,)", csr(offsets, zeros({5}, int32), values, {2, 3}));
  refused(shape, "values has shape (2, 2)", csr(offsets, columns, zeros({2, 2}, int32), {2, 3}));
  refused(type, "offsets is float32", csr(zeros({3}), columns, values, {2, 3}));
  refused(type, "columns is uint16", csr(offsets, zeros({4}, uint16), values, {2, 3}));

  const CsrPlan plan(executor(), csr(offsets, columns, values, {2, 3}));
  expect_error(shape, {"x has shape (3,)"}, [&] { matvec(executor(), plan, x, y, {.transpose = true}); });
  expect_error(overlap, {"y overlaps offsets"},
               [&] { matvec(executor(), plan, x, strided(offsets, {2}, {1})); });
  expect_error(overlap, {"y overlaps columns"},
               [&] { matvec(executor(), plan, x, strided(columns, {2}, {1})); });
  expect_error(overlap, {"y overlaps the matrix"},
               [&] { matvec(executor(), plan, x, strided(values, {2}, {1})); });
  if (executor().space() == Space::host) return;
  expect_error(device, {"the plan is on " + executor().name(), "cpu"}, [&] { matvec(on_cpu(), plan, x, y); });
}

TEST_P(MatvecErrors, AxpbyAndFactors) {
  const AnyView x = zeros({3}, int8);
  const AnyView y = zeros({3});
  const AnyView whole = zeros({3}, int8);
  expect_error(shape, {"axpby", "y has shape (2,)", "(3,)"}, [&] { axpby(executor(), 1, x, 1, zeros({2})); });
  expect_error(shape, {"x has shape (3, 1)"}, [&] { axpby(executor(), 1, zeros({3, 1}), 1, y); });
  expect_error(type, {"x is float64"}, [&] { axpby(executor(), 1, zeros({3}, float64), 1, y); });
  expect_error(overlap, {"y overlaps x"}, [&] { axpby(executor(), 1, strided(y, {3}, {0}), 1, y); });
  expect_error(shape, {"alpha has shape (2,)"}, [&] { axpby(executor(), zeros({2}), x, 1, y); });
  expect_error(overlap, {"y overlaps beta"}, [&] { axpby(executor(), 1, x, strided(y, {}, {}), y); });
  expect_error(type, {"alpha is complex128"}, [&] { axpby(executor(), std::complex(1.0, 0.0), x, 1, y); });
  expect_error(type, {"beta is float32", "int8"}, [&] { axpby(executor(), 1, x, zeros({}), whole); });
  expect_error(value, {"alpha is 0.5", "int8"}, [&] { axpby(executor(), 0.5, x, 1, whole); });
  expect_error(type, {"beta is a ratio"}, [&] { axpby(executor(), 1, x, ratio(4, 2), whole); });
  expect_error(type, {"alpha's denominator is complex64"},
               [&] { axpby(executor(), ratio(1, zeros({}, complex64)), x, 1, zeros({3}, complex64)); });
}

}  // namespace
}  // namespace treefold::test
