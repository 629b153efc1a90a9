// Reductions and scans with your own operators and types. An operator is a lambda or a struct with
//   T operator()(T earlier, T later) const      which need be neither commutative nor associative
// and, if it likes,
//   T identity() const                          the result of no elements, asked for on the host; never
//   padding static constexpr bool associative = true    if every bracketing gives the same bits, for a
//   cheaper scan
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "treefold/custom/run.hpp"

namespace treefold {
inline namespace TREEFOLD_CALLER {

// T is the element type of `out`, to which those of `in` convert.
template <std::derived_from<Executor> AnyExecutor, Viewable In, detail::TypedArray Out,
          detail::Custom Operator, class = detail::HostProbe<AnyExecutor, detail::ElementOf<Out>, Operator>>
void reduce(const AnyExecutor& executor, In&& in, Out&& out, Operator op,
            const CustomReduceOptions<detail::ElementOf<Out>>& options = {}) {
  detail::checked_run("reduce", detail::Reducing<detail::ElementOf<Out>>{options}, executor, in,
                      treefold::view(std::forward<Out>(out)), detail::Unchanged{}, op);
}

// Reduces the whole array and waits for the result. Its type is Result, or by default the elements'.
template <class Result = void, std::derived_from<Executor> AnyExecutor, detail::TypedArray In,
          detail::Custom Operator,
          class T = std::conditional_t<std::is_void_v<Result>, detail::ElementOf<In>, Result>,
          class = detail::HostProbe<AnyExecutor, T, Operator>>
  requires(!Viewable<Operator>)
auto reduce(const AnyExecutor& executor, In&& in, Operator op,
            const CustomReduceOptions<std::type_identity_t<T>>& options = {}) {
  if constexpr (detail::custom_operator_fits<AnyExecutor, T, Operator>()) {
    return detail::run_to_host<T>("reduce", options, executor, in, detail::Unchanged{}, op);
  } else {
    return detail::Misfit{};
  }
}

template <std::derived_from<Executor> AnyExecutor, Viewable In, detail::TypedArray Out,
          detail::Custom Operator, class = detail::HostProbe<AnyExecutor, detail::ElementOf<Out>, Operator>>
void scan(const AnyExecutor& executor, In&& in, Out&& out, Operator op,
          const CustomScanOptions<detail::ElementOf<Out>>& options = {}) {
  detail::checked_run("scan", detail::Scanning<detail::ElementOf<Out>>{options}, executor, in,
                      treefold::view(std::forward<Out>(out)), detail::Unchanged{}, op);
}

}  // namespace TREEFOLD_CALLER
}  // namespace treefold
