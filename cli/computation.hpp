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
  bool keep_dims = false;
  bool exclusive = false;
  bool reverse = false;

  // Uninitialised memory for the result, on the executor's device.
  [[nodiscard]] AnyBuffer allocate_result(const Executor& executor, const Array& in) const;
  // Both arrays are on the executor's device. It does not wait.
  void enqueue(const Executor& executor, const Array& in, AnyBuffer& result) const;
  // From host memory to host memory, by way of the executor's device.
  [[nodiscard]] AnyBuffer run(const Executor& executor, const Array& on_host) const;
};

}  // namespace treefold::cli
