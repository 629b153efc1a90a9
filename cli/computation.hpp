// A reduction or a scan as the command line asks for it, apart from any array or device.
#pragma once

#include <optional>
#include <string>

#include "array.hpp"

namespace treefold::cli {

enum class Algorithm { reduce, scan };

struct Computation {
  Algorithm algorithm = Algorithm::reduce;
  Op op = Op::sum;
  std::optional<Dims> axes = std::nullopt;  // with none, the flattened array; a scan has at most one
  std::optional<DType> dtype = std::nullopt;
  std::optional<std::string> initial = std::nullopt;  // text, until the type that it is meant for is known
  double ddof = 0;
  bool skip_nan = false;
  bool keepdims = false;
  bool exclusive = false;
  bool reverse = false;

  [[nodiscard]] AxisSet axis_set() const { return axes ? AxisSet(*axes) : AxisSet(); }
  [[nodiscard]] DType result_type(DType in) const { return dtype.value_or(result_dtype(op, in)); }
  // Throws if a reduction's axes do not suit the shape.
  [[nodiscard]] Dims result_shape(const Dims& in) const;
  [[nodiscard]] std::optional<Scalar> initial_value(DType in) const;
  // Throws what a run on any array of this type and shape would, bar one with no elements.
  void check(DType type, const Dims& shape) const;

  // Uninitialised memory for the result, on the executor's device.
  [[nodiscard]] AnyBuffer allocate_result(const Executor& executor, const Array& in) const;
  // Both arrays are on the executor's device. It does not wait.
  void enqueue(const Executor& executor, const Array& in, AnyBuffer& result) const;
  void enqueue(const Executor& executor, const AnyConstView& in, const AnyView& result) const;
  // From host memory to host memory, by way of the executor's device.
  [[nodiscard]] AnyBuffer run(const Executor& executor, const Array& on_host) const;
};

}  // namespace treefold::cli
