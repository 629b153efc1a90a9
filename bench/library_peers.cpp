#include "library_peers.hpp"

#include <cublas_v2.h>
#include <cusparse.h>

#include <stdexcept>
#include <string>

namespace treefold::bench {
namespace {

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuSPARSE: ") + cusparseGetErrorString(status));
}

// What `create(&handle, arguments...)` makes, until `destroy` takes it.
template <class Handle, class Status, class... Parameters, class... Arguments>
std::shared_ptr<Handle> made(Status (*create)(Handle**, Parameters...), auto destroy,
                             Arguments... arguments) {
  Handle* handle = nullptr;
  check(create(&handle, arguments...));
  return {handle, destroy};
}

}  // namespace

Cublas::Cublas(cudaStream_t stream) : handle_(made(cublasCreate, cublasDestroy)) {
  check(cublasSetStream(handle_.get(), stream));
}

void Cublas::multiply(DType type, const Dims& shape, bool column_major, const void* matrix, const void* x,
                      void* y) const {
  const auto call = [&]<class T>(auto gemv, T one) {
    const T zero = 0;
    const auto fast = static_cast<int>(shape[column_major ? 0 : 1]);
    const auto slow = static_cast<int>(shape[column_major ? 1 : 0]);
    check(gemv(handle_.get(), column_major ? CUBLAS_OP_N : CUBLAS_OP_T, fast, slow, &one,
               static_cast<const T*>(matrix), fast, static_cast<const T*>(x), 1, &zero, static_cast<T*>(y),
               1));
  };
  if (type == DType::float32) return call(cublasSgemv, 1.0F);
  call(cublasDgemv, 1.0);
}

Cusparse::Cusparse(const SparseProduct& product, const Executor& gpu, cudaStream_t stream) {
  const auto handle = made(cusparseCreate, cusparseDestroy);
  check(cusparseSetStream(handle.get(), stream));
  const auto matrix = made(cusparseCreateConstCsr, cusparseDestroySpMat, product.rows, product.column_count,
                           product.entries, product.offsets, product.columns, product.values,
                           CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
  const auto x =
      made(cusparseCreateConstDnVec, cusparseDestroyDnVec, product.column_count, product.x, CUDA_R_64F);
  const auto y = made(cusparseCreateDnVec, cusparseDestroyDnVec, product.rows, product.y, CUDA_R_64F);
  const cusparseSpMVAlg_t algorithm =
      product.deterministic ? CUSPARSE_SPMV_CSR_ALG2 : CUSPARSE_SPMV_ALG_DEFAULT;
  const auto call = [=](auto function, auto* last) {
    const double one = 1;
    const double zero = 0;
    check(function(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix.get(), x.get(), &zero,
                   y.get(), CUDA_R_64F, algorithm, last));
  };
  std::size_t bytes = 0;
  call(cusparseSpMV_bufferSize, &bytes);
  const auto scratch = std::make_shared<Buffer<std::uint8_t>>(gpu, Dims{bytes});
  if (product.preprocessed) call(cusparseSpMV_preprocess, scratch->data());
  multiply_ = [=] { call(cusparseSpMV, scratch->data()); };
}

}  // namespace treefold::bench
