// Sparse matrices in compressed rows.
#pragma once

#include <memory>

#include "treefold/core/view.hpp"
#include "treefold/executor.hpp"

namespace treefold {

// Owns nothing. Row r has the entries from offsets[r] up to offsets[r + 1] - 1, whose columns may be in any
// order and may repeat.
struct CsrMatrix {
  AnyConstView offsets;
  AnyConstView columns;
  AnyConstView values;
  Dims shape;  // rows, columns
};

// As with `view`, no array may be a temporary that owns its elements.
template <Viewable Offsets, Viewable Columns, Viewable Values>
CsrMatrix csr(Offsets&& offsets, Columns&& columns, Values&& values, const Dims& shape) {
  return {treefold::view(std::forward<Offsets>(offsets)), treefold::view(std::forward<Columns>(columns)),
          treefold::view(std::forward<Values>(values)), shape};
}

struct CsrPlanOptions {
  bool transpose = false;  // also sort the entries by column, for products with the transpose
};

namespace detail {
struct KeptCsr;
}

// The work on a matrix's pattern that each product would otherwise repeat. It changes no bit of a result.
// While it is in use the matrix's values may change, but not its offsets or columns. Copies share their
// memory.
class CsrPlan {
 public:
  CsrPlan(const Executor& executor, const CsrMatrix& matrix, const CsrPlanOptions& options = {});

  [[nodiscard]] const CsrMatrix& matrix() const { return matrix_; }

  // For the library's own use.
  [[nodiscard]] const detail::KeptCsr& kept() const { return *kept_; }

 private:
  CsrMatrix matrix_;
  std::shared_ptr<const detail::KeptCsr> kept_;
};

}  // namespace treefold
