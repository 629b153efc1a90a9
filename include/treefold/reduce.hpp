// Reductions over any set of axes.
#pragma once

#include <utility>

#include "treefold/core/op.hpp"
#include "treefold/core/view.hpp"
#include "treefold/executor.hpp"
#include "treefold/options.hpp"

namespace treefold {

namespace detail {
void reduce(const Executor& executor, const AnyConstView& in, const AnyView& out, Op op,
            const ReduceOptions& options);
void reduce_to_host(const Executor& executor, const AnyConstView& in, DType type, void* result, Op op,
                    const ReduceOptions& options);
}  // namespace detail

// Writes one result for each line. `out` has the shape of `in` with the reduced axes dropped, or kept with
// extent 1. Its type picks the accumulator.
template <Viewable In, Viewable Out>
void reduce(const Executor& executor, In&& in, Out&& out, Op op, const ReduceOptions& options = {}) {
  detail::reduce(executor, treefold::view(in), treefold::view(std::forward<Out>(out)), op, options);
}

// Reduces the whole array and waits for the result: `reduce<double>(cpu, floats, sum)`.
template <Element T, Viewable In>
T reduce(const Executor& executor, In&& in, Op op, const ReduceOptions& options = {}) {
  T result{};
  detail::reduce_to_host(executor, treefold::view(in), dtype_of<T>, &result, op, options);
  return result;
}

// The same, with NumPy's result type.
template <Viewable In, Op op>
auto reduce(const Executor& executor, In&& in, OpTag<op> /*tag*/, const ReduceOptions& options = {}) {
  using T = detail::ElementOf<In>;
  static_assert(Element<T>, "treefold: a built-in operator takes only numbers; pass your own for this type");
  if constexpr (Element<T>) {
    return treefold::reduce<Result<op, T>, In&>(executor, in, op, options);
  } else {
    return T(*treefold::view(in).handle);  // so that the caller adds no error of its own
  }
}

}  // namespace treefold
