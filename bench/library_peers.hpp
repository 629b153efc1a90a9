// cuBLAS's and cuSPARSE's products, with all that can be set up outside the timing.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <functional>
#include <memory>

#include "treefold/buffer.hpp"

struct cublasContext;

namespace treefold::bench {

class Cublas {
 public:
  explicit Cublas(cudaStream_t stream);
  // Of float32 or float64.
  void multiply(DType type, const Dims& shape, bool column_major, const void* matrix, const void* x,
                void* y) const;

 private:
  std::shared_ptr<cublasContext> handle_;
};

// Of float64, with 32-bit indices.
struct SparseProduct {
  std::int64_t rows;
  std::int64_t column_count;
  std::int64_t entries;
  const void* offsets;
  const void* columns;
  const void* values;
  const void* x;
  void* y;
  bool deterministic;
  bool preprocessed;
};

class Cusparse {
 public:
  Cusparse(const SparseProduct& product, const Executor& gpu, cudaStream_t stream);
  void multiply() const { multiply_(); }

 private:
  std::function<void()> multiply_;
};

}  // namespace treefold::bench
