// First-order linear recurrences along one axis.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <variant>

#include "treefold/core/scalar.hpp"
#include "treefold/core/view.hpp"
#include "treefold/executor.hpp"

namespace treefold {

// One number on the host, or an array on the executor's device.
class ScalarOrArray {
 public:
  ScalarOrArray(const Scalar& number) : value_(number) {}
  template <Element T>
  ScalarOrArray(T number) : value_(Scalar(number)) {}
  template <Viewable Array>
  ScalarOrArray(Array&& array)
      : value_(std::in_place_type<AnyConstView>, treefold::view(array)) {
  }  // NOLINT(bugprone-forwarding-reference-overload): this class is not Viewable

  // One of these is null.
  [[nodiscard]] const Scalar* scalar() const { return std::get_if<Scalar>(&value_); }
  [[nodiscard]] const AnyConstView* array() const { return std::get_if<AnyConstView>(&value_); }

 private:
  std::variant<Scalar, AnyConstView> value_;
};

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
