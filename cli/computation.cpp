#include "computation.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "formats/numbers.hpp"
#include "status.hpp"

namespace treefold::cli {

Dims Computation::result_shape(const Dims& in) const {
  if (algorithm == Algorithm::scan) return axes ? in : Dims{element_count(in)};
  return reduced_shape(in, axis_set(), {.keepdims = keepdims});
}

std::optional<Scalar> Computation::initial_value(DType in) const {
  if (!initial) return std::nullopt;
  const DType type = detail::finds_position(op) ? in : result_type(in);
  const auto value = parse_number(*initial, type);
  if (!value) fail("--initial: cannot read '{}' as {}", *initial, name(type));
  return value;
}

void Computation::check(DType type, const Dims& shape) const {
  size_in_bytes(result_type(type), result_shape(shape));
  for (const std::int64_t axis : axes.value_or(Dims{})) {
    if (axis < -shape.size() || axis >= shape.size())
      fail("scan: axis {} is out of range for shape {}", axis, to_string(shape));
  }
  Dims ones = shape;
  std::ranges::fill(ones, 1);
  Array sample = {allocate_on_host(type, ones)};
  std::memset(sample.storage.data(), 0, sample.storage.size_bytes());
  std::ignore = run(on_cpu(), sample);
}

AnyBuffer Computation::allocate_result(const Executor& executor, const Array& in) const {
  const DType type = result_type(in.storage.dtype());
  const Dims shape = result_shape(in.storage.shape());
  return executor.space() == Space::host ? allocate_on_host(type, shape) : AnyBuffer(executor, type, shape);
}

void Computation::enqueue(const Executor& executor, const Array& in, AnyBuffer& result) const {
  enqueue(executor, in.view(), result.view());
}

void Computation::enqueue(const Executor& executor, const AnyConstView& in, const AnyView& result) const {
  const auto start = initial_value(in.dtype);
  if (algorithm == Algorithm::reduce) {
    reduce(executor, in, result, op,
           {.axes = axis_set(), .initial = start, .skip_nan = skip_nan, .ddof = ddof});
  } else {
    ScanOptions options = {
        .exclusive = exclusive, .reverse = reverse, .initial = start, .skip_nan = skip_nan};
    if (axes) options.axis = (*axes)[0];
    scan(executor, in, result, op, options);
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
