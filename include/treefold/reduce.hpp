// Reductions over any set of axes.
#pragma once

#include <initializer_list>
#include <optional>
#include <utility>

#include "treefold/core/op.hpp"
#include "treefold/core/scalar.hpp"
#include "treefold/core/view.hpp"
#include "treefold/executor.hpp"

namespace treefold {

// Every axis by default, or those listed. Negative axes count from the end.
class AxisSet {
 public:
  AxisSet() = default;
  AxisSet(std::initializer_list<detail::AnyInteger> axes) : listed_(Dims(axes)) {}
  template <std::integral Integer>
  AxisSet(Integer axis) : listed_(Dims{axis}) {}
  // A Dims, a vector or the like. An empty one reduces over no axis, as NumPy's `axis=()` does.
  template <std::ranges::input_range Range>
    requires std::convertible_to<const Range&, Dims>
  AxisSet(const Range& axes) : listed_(Dims(axes)) {}

  [[nodiscard]] const std::optional<Dims>& listed() const { return listed_; }

 private:
  std::optional<Dims> listed_;
};

struct ReduceOptions {
  AxisSet axes = {};
  std::optional<Scalar> initial = std::nullopt;  // the result is `initial + reduce(line)`
};

// The shape of the result. Throws if an axis is out of range or repeated.
Dims reduced_shape(const Dims& shape, const AxisSet& axes);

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
  using T = typename std::remove_cvref_t<decltype(treefold::view(in))>::value_type;
  return reduce<Result<op, T>, In&>(executor, in, op, options);
}

}  // namespace treefold
