// The options of reductions and scans.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>

#include "treefold/core/dims.hpp"
#include "treefold/core/scalar.hpp"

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

namespace detail {

// Keeps the numbers, for a front end whose own exception has them.
struct AxisOutOfRange : Error {
  AxisOutOfRange(const std::string& message, std::int64_t given, int dimensions)
      : Error(ErrorKind::axis, message), axis(given), rank(dimensions) {}
  std::int64_t axis;
  int rank;
};

}  // namespace detail

struct ShapeOptions {
  bool keepdims = false;  // the reduced axes stay, with extent 1
};

// The shape of a reduction's result. Throws if an axis is out of range or repeated.
Dims reduced_shape(const Dims& shape, const AxisSet& axes, const ShapeOptions& options = {});

struct ReduceOptions {
  AxisSet axes = {};
  std::optional<Scalar> initial = std::nullopt;  // the result is `initial + reduce(line)`
  bool skip_nan = false;                         // a NaN counts as the identity
  double ddof = 0;                               // var and std divide by the count less this
};

struct ScanOptions {
  // Negative counts from the end. With none, the line is the whole array in row-major order.
  std::optional<std::int64_t> axis = std::nullopt;
  bool exclusive = false;                        // result i leaves out element i
  bool reverse = false;                          // flip the line, scan, flip back
  std::optional<Scalar> initial = std::nullopt;  // each result is `initial + scan(line)[i]`
  bool skip_nan = false;
};

// For segments and for runs of keys.
struct SegmentReduceOptions {
  std::optional<Scalar> initial = std::nullopt;
  std::optional<Scalar> fill = std::nullopt;  // an empty segment's result, in place of the usual one
  bool skip_nan = false;
  double ddof = 0;
};

struct SegmentScanOptions {
  bool exclusive = false;
  bool reverse = false;  // flips each segment
  std::optional<Scalar> initial = std::nullopt;
  bool skip_nan = false;
};

struct ScatterOptions {
  std::optional<Scalar> initial = std::nullopt;
  std::optional<Scalar> fill = std::nullopt;
  bool skip_nan = false;
  double ddof = 0;
  bool drop_out_of_range = false;  // leave out a value whose key names no group, which is otherwise an error
};

// The same for your own operator on T.
template <class T>
struct CustomReduceOptions {
  AxisSet axes = {};
  std::optional<T> initial = std::nullopt;
};

template <class T>
struct CustomScanOptions {
  std::optional<std::int64_t> axis = std::nullopt;
  bool exclusive = false;
  bool reverse = false;
  std::optional<T> initial = std::nullopt;
};

template <class T>
struct CustomSegmentReduceOptions {
  std::optional<T> initial = std::nullopt;
  std::optional<T> fill = std::nullopt;
};

template <class T>
struct CustomSegmentScanOptions {
  bool exclusive = false;
  bool reverse = false;
  std::optional<T> initial = std::nullopt;
};

template <class T>
struct CustomScatterOptions {
  std::optional<T> initial = std::nullopt;
  std::optional<T> fill = std::nullopt;
  bool drop_out_of_range = false;
};

}  // namespace treefold
