// First-order linear recurrences along one axis.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "treefold/core/scalar_or_array.hpp"
#include "treefold/core/view.hpp"
#include "treefold/executor.hpp"

namespace treefold {

struct RecurrenceOptions {
  std::int64_t axis = -1;
  bool reverse = false;  // h[i] = a[i] * h[i + 1] + b[i]
  // The h before each line. An array has the type of `out`, and is broadcast to its shape with the axis
  // dropped, or kept with extent 1. With none, h[0] is b[0].
  std::optional<ScalarOrArray> initial = std::nullopt;
};

namespace detail {
void linear_recurrence(const Executor& executor, const ScalarOrArray& a, const AnyConstView& b,
                       const AnyView& out, const RecurrenceOptions& options);
}  // namespace detail

// Writes h[i] = a[i] * h[i - 1] + b[i]. `a` and `b` are broadcast against each other, to the shape of `out`,
// which may be either of them. Its type is a float or complex one, and picks the accumulator.
template <Viewable B, Viewable Out>
void linear_recurrence(const Executor& executor, const ScalarOrArray& a, B&& b, Out&& out,
                       const RecurrenceOptions& options = {}) {
  detail::linear_recurrence(executor, a, treefold::view(b), treefold::view(std::forward<Out>(out)), options);
}

}  // namespace treefold
