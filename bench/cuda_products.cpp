// Dense and sparse matrix-vector products on the GPU, beside cuBLAS and cuSPARSE if the toolkit has them.
#include "cuda_rig.hpp"
#include "library_peers.hpp"
#include "ragged_data.hpp"

namespace treefold::bench {
namespace {

// The vector follows the matrix in the pool.
Row measure_dense(CudaRig& rig, DType type, const Dims& shape, bool column_major) {
  const auto size = static_cast<std::int64_t>(size_of(type));
  const std::int64_t x_at = size * ((element_count(shape) + 63) / 64 * 64);
  Row row = {.group = "cuda/matvec",
             .call = "matvec",
             .shape = {shape[0], shape[1]},
             .axis = 1,
             .note = column_major ? "column-major" : "row-major",
             .bytes = size * (element_count(shape) + shape[0] + shape[1])};
  const Dims strides = column_major ? column_major_strides(shape) : row_major_strides(shape);
  rig.measure(row, type, shape[0], [&](const Executor& executor, const std::uint8_t* in, std::uint8_t* out) {
    matvec(executor, view(in, type, shape, strides), view(in + x_at, type, {shape[1]}),
           view(out, type, {shape[0]}));
  });
#ifdef TREEFOLD_BENCH_LIBRARIES
  if (type == DType::float32 || type == DType::float64) {
    const Cublas cublas(rig.stream());
    rig.measure_peer(row, "cuBLAS", [&](const Executor& /*gpu*/, const std::uint8_t* in, std::uint8_t* out) {
      cublas.multiply(type, shape, column_major, in, in + x_at, out);
    });
  }
#endif
  return row;
}

void measure_sparse(Report& report, CudaRig& rig, Sparsity sparsity) {
  constexpr DType type = DType::float64;
  constexpr std::int64_t entries = 100'000'000;
  const CsrPattern pattern = csr_pattern(sparsity, entries);
  const Mirrored offsets(rig.gpu(), pattern.offsets);
  const Mirrored columns(rig.gpu(), pattern.columns);
  for (const bool planned : {false, true}) {
    Row row = {.group = "cuda/csr",
               .call = "matvec",
               .shape = {pattern.rows, pattern.column_count},
               .axis = 1,
               .note = pattern.name + (planned ? ", planned" : ""),
               .bytes = 12 * (entries + pattern.rows) + 8 * pattern.column_count};
    std::optional<CsrPlan> plan;
    rig.measure(
        row, type, pattern.rows, [&](const Executor& executor, const std::uint8_t* in, std::uint8_t* out) {
          const CsrMatrix matrix = csr(offsets.on(executor), columns.on(executor), view(in, type, {entries}),
                                       {pattern.rows, pattern.column_count});
          const auto x = view(in + 8 * entries, type, {pattern.column_count});
          const auto y = view(out, type, {pattern.rows});
          if (!planned || executor.space() == Space::host) return matvec(executor, matrix, x, y);
          if (!plan) plan.emplace(executor, matrix);
          matvec(executor, *plan, x, y);
        });
#ifdef TREEFOLD_BENCH_LIBRARIES
    for (const bool deterministic : {false, true}) {
      std::optional<Cusparse> cusparse;
      rig.measure_peer(row, deterministic ? "cuSPARSE deterministic" : "cuSPARSE",
                       [&](const Executor& /*gpu*/, const std::uint8_t* in, std::uint8_t* out) {
                         if (!cusparse)
                           cusparse.emplace(SparseProduct{pattern.rows, pattern.column_count, entries,
                                                          offsets.data(), columns.data(), in,
                                                          in + 8 * entries, out, deterministic, planned},
                                            rig.gpu(), rig.stream());
                         cusparse->multiply();
                       });
    }
#endif
    report.add(row);
  }
}

}  // namespace

void run_products(Report& report, CudaRig& rig) {
  const auto run_dense = [&](DType type, const Dims& shape) {
    for (const bool column_major : {false, true}) report.add(measure_dense(rig, type, shape, column_major));
  };
  report.run("cuda/matvec", [&] {
    for (const Dims& shape :
         {Dims{16384, 16384}, {4194304, 64}, {64, 4194304}, {261378, 1027}, {1048576, 256}, {26843545, 10}})
      run_dense(DType::float32, shape);
    run_dense(DType::float64, {8192, 16384});
    run_dense(DType::float16, {16384, 32768});
  });
  report.run("cuda/csr", [&] {
    for (const Sparsity sparsity : every_sparsity) measure_sparse(report, rig, sparsity);
  });
}

}  // namespace treefold::bench
