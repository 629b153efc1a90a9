// An argument that may be on the host or on the device.
#pragma once

#include <variant>

#include "treefold/core/scalar.hpp"
#include "treefold/core/view.hpp"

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

}  // namespace treefold
