#include "cpu_eigen.hpp"

#include <Eigen/Core>
#include <Eigen/SparseCore>

namespace treefold::bench {
namespace {

template <class Matrix, class T>
void multiply(const Matrix& matrix, const T* x, T* y) {
  using Vector = Eigen::Matrix<T, Eigen::Dynamic, 1>;
  Eigen::Map<Vector>(y, matrix.rows()).noalias() = matrix * Eigen::Map<const Vector>(x, matrix.cols());
}

template <class T, int layout>
using Dense = Eigen::Map<const Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, layout>>;

}  // namespace

template <class T>
void eigen_matvec(const T* matrix, std::int64_t rows, std::int64_t columns, Major major, const T* x, T* y) {
  if (major == Major::rows) return multiply(Dense<T, Eigen::RowMajor>(matrix, rows, columns), x, y);
  multiply(Dense<T, Eigen::ColMajor>(matrix, rows, columns), x, y);
}

template void eigen_matvec(const float*, std::int64_t, std::int64_t, Major, const float*, float*);
template void eigen_matvec(const double*, std::int64_t, std::int64_t, Major, const double*, double*);

void eigen_matvec(const CsrPattern& pattern, const double* values, const double* x, double* y, int threads) {
  using Sparse = Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor, std::int32_t>>;
  Eigen::setNbThreads(threads);
  multiply(Sparse(pattern.rows, pattern.column_count, pattern.offsets.back(), pattern.offsets.data(),
                  pattern.columns.data(), values),
           x, y);
}

const char* eigen_version() {
  return EIGEN_MAKESTRING(EIGEN_WORLD_VERSION) "." EIGEN_MAKESTRING(EIGEN_MAJOR_VERSION) "." EIGEN_MAKESTRING(
      EIGEN_MINOR_VERSION);
}

}  // namespace treefold::bench
