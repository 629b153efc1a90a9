// Dot products along any axes.
#pragma once

#include <utility>

#include "treefold/core/op.hpp"
#include "treefold/core/view.hpp"
#include "treefold/executor.hpp"
#include "treefold/options.hpp"

namespace treefold {

struct DotOptions {
  AxisSet axes = {};
};

namespace detail {
void dot(const Executor& executor, const AnyConstView& x, const AnyConstView& y, const AnyView& out,
         const DotOptions& options);
void dot_to_host(const Executor& executor, const AnyConstView& x, const AnyConstView& y, DType type,
                 void* result);
}  // namespace detail

// The sum of `x * y` over the axes, each product rounded to the accumulator's type. The two are broadcast
// against each other, and neither is conjugated. `out` is as for `reduce`.
template <Viewable X, Viewable Y, Viewable Out>
void dot(const Executor& executor, X&& x, Y&& y, Out&& out, const DotOptions& options = {}) {
  detail::dot(executor, treefold::view(x), treefold::view(y), treefold::view(std::forward<Out>(out)),
              options);
}

// Over the whole arrays, waiting for the result: `dot<double>(cpu, floats, floats)`.
template <Element T, Viewable X, Viewable Y>
T dot(const Executor& executor, X&& x, Y&& y) {
  T result{};
  detail::dot_to_host(executor, treefold::view(x), treefold::view(y), dtype_of<T>, &result);
  return result;
}

// The same for arrays of one type, with the type of their sum.
template <Viewable X, Viewable Y>
auto dot(const Executor& executor, X&& x, Y&& y) {
  using T = detail::ElementOf<X>;
  static_assert(dtype_of<T> == dtype_of<detail::ElementOf<Y>>,
                "treefold: for arrays of two types, name the result's, as in dot<double>(executor, x, y)");
  return dot<Result<Op::sum, T>, X&, Y&>(executor, x, y);
}

}  // namespace treefold
