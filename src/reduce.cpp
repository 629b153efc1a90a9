// The entry point for reductions: check, plan, hand over.
#include "treefold/reduce.hpp"

#include <bitset>
#include <memory>

#include "checks/overlap.hpp"
#include "checks/types.hpp"
#include "checks/views.hpp"
#include "message.hpp"

namespace treefold {
namespace detail {
namespace {

constexpr std::string_view call = "reduce";
using AxisMask = std::bitset<max_rank>;

AxisMask reduced_axes(const Dims& shape, const AxisSet& axes) {
  AxisMask mask;
  const auto& listed = axes.listed();
  if (!listed) return mask.set();
  for (const std::int64_t given : *listed) {
    const int axis = checked_axis(call, given, shape);
    if (mask[axis]) fail(ErrorKind::axis, call, ": axes ", *listed, " name axis ", axis, " twice");
    mask.set(axis);
  }
  return mask;
}

// One stride of `out` for each axis of `in`: 0 for those that are reduced.
Dims result_strides(const Dims& shape, const AnyView& out, const AxisSet& axes) {
  const AxisMask reduced = reduced_axes(shape, axes);
  const Dims dropped = reduced_shape(shape, axes);
  Dims kept = shape;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (reduced[axis]) kept[axis] = 1;
  }
  // Room for one number is enough for one number, however it is shaped.
  const bool single = dropped.empty() && element_count(out.shape) == 1;
  if (out.shape != dropped && out.shape != kept && !single) {
    fail(ErrorKind::shape, call, ": out has shape ", out.shape, ", but reducing shape ", shape, " over ",
         axes.listed() ? join("axes ", axes.listed().value_or(Dims{})) : "every axis", " gives ", dropped,
         " or ", kept);
  }
  Dims strides;
  for (int axis = 0, next = 0; axis < shape.size(); ++axis) {
    strides.push_back(reduced[axis] ? 0 : out.strides[out.shape.size() == shape.size() ? axis : next++]);
  }
  return strides;
}

LineOrder line_order(const Job& job) {
  if (finds_position(job.op)) return LineOrder::fixed;
  return compares(job.op) || category(job.out_type) <= Category::integer ? LineOrder::free : LineOrder::fixed;
}

}  // namespace

void reduce(const Executor& executor, const AnyConstView& in, const AnyView& out, Op op,
            const ReduceOptions& options) {
  const Backend& backend = executor.backend();
  check_view(call, "in", in, backend);
  check_view(call, "out", out, backend);
  const Dims out_strides = result_strides(in.shape, out, options.axes);
  const Job job = checked_job(call, op, in, out, options.initial);
  check_overlap(call, in, out, InPlace::refused);

  const AxisMask reduced = reduced_axes(in.shape, options.axes);
  Axes across;
  Axes along;
  for (int axis = 0; axis < in.shape.size(); ++axis) {
    if (reduced[axis] && in.shape[axis] == 0 && compares(op) && !options.initial) {
      fail(ErrorKind::shape, call, ": axis ", axis, " of shape ", in.shape, " is empty, and the ", op,
           " of nothing needs an initial value");
    }
    (reduced[axis] ? along : across).push_back({in.shape[axis], {in.strides[axis], out_strides[axis], 0}});
  }
  const Lines lines = plan_lines(across, along, {}, line_order(job));
  if (lines.count > 0) backend.reduce(job, lines);
}

void reduce_to_host(const Executor& executor, const AnyConstView& in, DType type, void* result, Op op,
                    const ReduceOptions& options) {
  const Dims shape = reduced_shape(in.shape, options.axes);
  if (element_count(shape) != 1) {
    fail(ErrorKind::shape, call, ": the result has shape ", shape, ", not one value; pass an output view");
  }
  if (executor.space() == Space::host) return reduce(executor, in, view(result, type, shape), op, options);
  const Backend& backend = executor.backend();
  const auto release = [&](void* memory) { backend.release_temporary(memory); };
  const std::unique_ptr<void, decltype(release)> on_device(backend.allocate_temporary(size_of(type)),
                                                           release);
  reduce(executor, in, view(on_device.get(), type, shape), op, options);
  backend.copy_to_host(result, on_device.get(), size_of(type));
}

}  // namespace detail

Dims reduced_shape(const Dims& shape, const AxisSet& axes) {
  const auto reduced = detail::reduced_axes(shape, axes);
  Dims result;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (!reduced[axis]) result.push_back(shape[axis]);
  }
  return result;
}

}  // namespace treefold
