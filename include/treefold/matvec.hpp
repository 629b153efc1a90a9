// Products of a dense or sparse matrix and a vector.
#pragma once

#include <utility>

#include "treefold/axpby.hpp"
#include "treefold/core/view.hpp"
#include "treefold/csr.hpp"
#include "treefold/executor.hpp"

namespace treefold {

struct MatvecOptions {
  Factor alpha = 1;
  Factor beta = 0;         // if 0, y is not read
  bool transpose = false;  // nothing is conjugated
};

namespace detail {
void matvec(const Executor& executor, const AnyConstView& matrix, const AnyConstView& x, const AnyView& y,
            const MatvecOptions& options);
// `kept` may be null.
void matvec(const Executor& executor, const CsrMatrix& matrix, const KeptCsr* kept, const AnyConstView& x,
            const AnyView& y, const MatvecOptions& options);
}  // namespace detail

// y = alpha * (matrix x) + beta * y. The type of `y` picks the accumulator.
template <Viewable Matrix, Viewable X, Viewable Y>
void matvec(const Executor& executor, Matrix&& matrix, X&& x, Y&& y, const MatvecOptions& options = {}) {
  detail::matvec(executor, treefold::view(matrix), treefold::view(x), treefold::view(std::forward<Y>(y)),
                 options);
}

// A row's line is its stored entries, and so is a column's, in the order in which they are stored.
template <Viewable X, Viewable Y>
void matvec(const Executor& executor, const CsrMatrix& matrix, X&& x, Y&& y,
            const MatvecOptions& options = {}) {
  detail::matvec(executor, matrix, nullptr, treefold::view(x), treefold::view(std::forward<Y>(y)), options);
}

template <Viewable X, Viewable Y>
void matvec(const Executor& executor, const CsrPlan& plan, X&& x, Y&& y, const MatvecOptions& options = {}) {
  detail::matvec(executor, plan.matrix(), &plan.kept(), treefold::view(x), treefold::view(std::forward<Y>(y)),
                 options);
}

}  // namespace treefold
