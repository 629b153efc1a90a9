// Dense and sparse matrix-vector products on the CPU, beside Eigen's.
#include "cpu_eigen.hpp"
#include "cpu_rig.hpp"
#include "treefold/treefold.hpp"

namespace treefold::bench {
namespace {

constexpr std::int64_t dense_entries = 1 << 28;
constexpr std::int64_t sparse_entries = 1 << 25;

template <class T>
void run_dense(Report& report, const T* matrix, std::int64_t rows, std::int64_t columns, Major major,
               int threads) {
  const bool by_rows = major == Major::rows;
  const Buffer<T> x = random_numbers<T>(columns);
  Buffer<T> y = random_numbers<T>(rows);
  const CpuExecutor cpu = on_cpu({.threads = threads});
  const auto stored = view(matrix, by_rows ? Dims{rows, columns} : Dims{columns, rows});
  const auto ours = [&] { matvec(cpu, stored, x, y, {.transpose = !by_rows}); };
  Row row = {.group = "cpu/matvec",
             .call = "matvec",
             .dtype = std::string(name(dtype_of<T>)),
             .shape = {rows, columns},
             .axis = 1,
             .threads = threads,
             .note = by_rows ? "row-major" : "column-major",
             .bytes = (rows * columns + rows + columns) * std::int64_t{sizeof(T)},
             .correct = true};
  ours();
  for (const std::int64_t i : {std::int64_t{0}, rows / 3, rows - 1}) {
    const auto term = [&](std::int64_t j) {
      return matrix[by_rows ? i * columns + j : j * rows + i] * x.data()[j];
    };
    row.correct = row.correct && y.data()[i] == tree_sum(term, 0, columns);
  }
  const auto theirs = [&] { eigen_matvec(matrix, rows, columns, major, x.data(), y.data()); };
  race(row, rows * columns, {{"treefold", ours}, {"Eigen", theirs}});
  report.add(row);
}

template <class T>
void run_dense(Report& report) {
  const Buffer<T> matrix = random_numbers<T>(dense_entries);
  const std::pair<std::int64_t, std::int64_t> shapes[] = {
      {256, 256}, {1024, 1024}, {16384, 16384}, {dense_entries / 64, 64}, {64, dense_entries / 64}};
  for (const int threads : thread_counts()) {
    for (const auto& [rows, columns] : shapes) {
      for (const Major major : {Major::rows, Major::columns})
        run_dense(report, matrix.data(), rows, columns, major, threads);
    }
  }
}

void run_sparse(Report& report, const CsrPattern& pattern, const Buffer<double>& values, int threads) {
  const Buffer<double> x = random_numbers<double>(pattern.column_count);
  Buffer<double> y = random_numbers<double>(pattern.rows);
  const CpuExecutor cpu = on_cpu({.threads = threads});
  const CsrMatrix matrix =
      csr(pattern.offsets, pattern.columns, values, {pattern.rows, pattern.column_count});
  const auto ours = [&] { matvec(cpu, matrix, x, y); };
  Row row = {.group = "cpu/csr",
             .call = "matvec",
             .dtype = "float64",
             .shape = {pattern.rows, pattern.column_count},
             .axis = 1,
             .threads = threads,
             .note = pattern.name,
             .bytes = 12 * (sparse_entries + pattern.rows) + 8 * pattern.column_count,
             .correct = true};
  ours();
  const auto term = [&](std::int64_t entry) {
    return values.data()[entry] * x.data()[pattern.columns[entry]];
  };
  for (std::int64_t i = 0; i < pattern.rows && row.correct; ++i)
    row.correct =
        y.data()[i] == tree_sum(term, pattern.offsets[i], pattern.offsets[i + 1] - pattern.offsets[i]);
  race(row, sparse_entries,
       {{"treefold", ours},
        {"Eigen", [&] { eigen_matvec(pattern, values.data(), x.data(), y.data(), threads); }}});
  report.add(row);
}

}  // namespace

void run_cpu_products(Report& report) {
  if (report.wants("cpu/matvec")) {
    run_dense<float>(report);
    run_dense<double>(report);
  }
  if (!report.wants("cpu/csr")) return;
  const Buffer<double> values = random_numbers<double>(sparse_entries);
  for (const Sparsity sparsity : every_sparsity) {
    const CsrPattern pattern = csr_pattern(sparsity, sparse_entries);
    for (const int threads : thread_counts()) run_sparse(report, pattern, values, threads);
  }
}

}  // namespace treefold::bench
