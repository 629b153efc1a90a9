#include "computation.hpp"

#include <algorithm>

#include "formats/numbers.hpp"
#include "status.hpp"

namespace treefold::cli {
namespace {

Dims result_shape(const Computation& computation, const Dims& shape) {
  const auto& axes = computation.axes;
  if (computation.algorithm == Algorithm::scan) return axes ? shape : Dims{element_count(shape)};
  Dims dropped = reduced_shape(shape, axes ? AxisSet(*axes) : AxisSet());  // also checks the axes
  if (!computation.keep_dims) return dropped;
  Dims kept = shape;
  if (!axes) std::ranges::fill(kept, 1);
  for (const std::int64_t axis : axes.value_or(Dims{})) {
    kept[static_cast<int>(axis < 0 ? axis + shape.size() : axis)] = 1;
  }
  return kept;
}

std::optional<Scalar> initial_value(const Computation& computation, DType in, DType result) {
  if (!computation.initial) return std::nullopt;
  const DType type = computation.op == Op::argmin || computation.op == Op::argmax ? in : result;
  const auto value = parse_number(*computation.initial, type);
  if (!value) fail("--initial: cannot read '{}' as {}", *computation.initial, name(type));
  return value;
}

}  // namespace

AnyBuffer Computation::allocate_result(const Executor& executor, const Array& in) const {
  const DType type = dtype.value_or(result_dtype(op, in.storage.dtype()));
  const Dims shape = result_shape(*this, in.storage.shape());
  return executor.space() == Space::host ? allocate_on_host(type, shape) : AnyBuffer(executor, type, shape);
}

void Computation::enqueue(const Executor& executor, const Array& in, AnyBuffer& result) const {
  const auto start = initial_value(*this, in.storage.dtype(), result.dtype());
  if (algorithm == Algorithm::reduce) {
    reduce(executor, in.view(), result, op,
           {.axes = axes ? AxisSet(*axes) : AxisSet(), .initial = start, .skip_nan = skip_nan, .ddof = ddof});
  } else {
    ScanOptions options = {
        .exclusive = exclusive, .reverse = reverse, .initial = start, .skip_nan = skip_nan};
    if (axes) options.axis = (*axes)[0];
    scan(executor, in.view(), result, op, options);
  }
}

AnyBuffer Computation::run(const Executor& executor, const Array& on_host) const {
  AnyBuffer result = allocate_result(executor, on_host);
  if (executor.space() == Space::host) {
    enqueue(executor, on_host, result);
    return result;
  }
  const Array on_device = copy_to_device(executor, on_host);
  enqueue(executor, on_device, result);
  executor.wait();
  return copy_to_host(result);
}

}  // namespace treefold::cli
