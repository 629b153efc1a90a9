// Reductions and scans of a function's values. Its input is one of
//   a count n        the function gets each std::int64_t from 0 to n - 1, and no array is read
//   an array         it gets each element
//   zip(a, b)        it gets an element of each
// It may be called more than once for an element, and from several threads at once. The operator is a
// built-in one or your own, as in custom.hpp.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "treefold/custom/run.hpp"

namespace treefold {
namespace detail {

// What a function gives, or Misfit if it cannot be called.
template <class Input, class Function>
struct FunctionResult : Tag<Misfit> {};
template <class Input, class Function>
  requires((!Viewable<Input> || TypedArray<Input>) && !hides_its_result<Function> &&
           InputsOf<Input>::template suit<Function> &&
           !std::is_void_v<typename InputsOf<Input>::template ResultOf<Function>>)
struct FunctionResult<Input, Function> : Tag<typename InputsOf<Input>::template ResultOf<Function>> {};

// The types of a transform's result and initial value, where the function gives R. T is the result's if the
// caller has chosen it, and otherwise void.
template <class Operator, class R, class T>
struct TransformTypes {
  using Output = std::conditional_t<std::is_void_v<T>, R, T>;
  using Initial = Output;
};
template <Op op, Element R, class T>
struct TransformTypes<OpTag<op>, R, T> {
  using Output = std::conditional_t<std::is_void_v<T>, Result<op, R>, T>;
  using Initial = std::conditional_t<finds_position(op), R, Output>;
};

template <class Input, class Function, class Operator, class T>
using TransformOf =
    TransformTypes<Operator, typename FunctionResult<std::remove_reference_t<Input>, Function>::Type, T>;

}  // namespace detail

inline namespace TREEFOLD_CALLER {

// As `reduce`. The type of `out` picks the accumulator.
template <std::derived_from<Executor> AnyExecutor, detail::TransformInput Input, detail::TypedArray Out,
          class Function, class Operator,
          class Types = detail::TransformOf<Input, Function, Operator, detail::ElementOf<Out>>,
          class = detail::FunctionHostProbe<AnyExecutor, Input, Function>,
          class = detail::HostProbe<AnyExecutor, detail::ElementOf<Out>, Operator>>
void transform_reduce(const AnyExecutor& executor, Input&& input, Out&& out, Function function, Operator op,
                      const CustomReduceOptions<typename Types::Initial>& options = {}) {
  detail::checked_run("transform_reduce", detail::Reducing<typename Types::Initial>{options}, executor, input,
                      treefold::view(std::forward<Out>(out)), function, op);
}

// Reduces everything and waits for the result. Its type is T, or by default as for an array of the function's
// values.
template <class T = void, std::derived_from<Executor> AnyExecutor, detail::TransformInput Input,
          class Function, class Operator, class Types = detail::TransformOf<Input, Function, Operator, T>,
          class = detail::FunctionHostProbe<AnyExecutor, Input, Function>,
          class = detail::HostProbe<AnyExecutor, typename Types::Output, Operator>>
  requires(!Viewable<Function>)
auto transform_reduce(const AnyExecutor& executor, Input&& input, Function function, Operator op,
                      const CustomReduceOptions<typename Types::Initial>& options = {}) {
  if constexpr (detail::function_fits<AnyExecutor, std::remove_reference_t<Input>, Function>()) {
    return detail::run_to_host<typename Types::Output>("transform_reduce", options, executor, input, function,
                                                       op);
  } else {
    return detail::Misfit{};
  }
}

// As `scan`. `out` may be exactly one of the inputs.
template <std::derived_from<Executor> AnyExecutor, detail::TransformInput Input, detail::TypedArray Out,
          class Function, class Operator, class = detail::FunctionHostProbe<AnyExecutor, Input, Function>,
          class = detail::HostProbe<AnyExecutor, detail::ElementOf<Out>, Operator>>
void transform_scan(const AnyExecutor& executor, Input&& input, Out&& out, Function function, Operator op,
                    const CustomScanOptions<detail::ElementOf<Out>>& options = {}) {
  detail::checked_run("transform_scan", detail::Scanning<detail::ElementOf<Out>>{options}, executor, input,
                      treefold::view(std::forward<Out>(out)), function, op);
}

}  // namespace TREEFOLD_CALLER
}  // namespace treefold
