// Checks the arrays of a call against each other, and merges their axes into lines.
#include "treefold/plan/call.hpp"

#include <algorithm>
#include <bitset>

#include "checks/overlap.hpp"
#include "checks/views.hpp"
#include "treefold/core/message.hpp"

namespace treefold {
namespace detail {
namespace {

using AxisMask = std::bitset<max_rank>;

AxisMask reduced_axes(std::string_view call, const Dims& shape, const AxisSet& axes) {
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

Dims with_axes_dropped(const Dims& shape, AxisMask axes) {
  Dims result;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (!axes[axis]) result.push_back(shape[axis]);
  }
  return result;
}

Dims with_axes_kept(Dims shape, AxisMask axes) {
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (axes[axis]) shape[axis] = 1;
  }
  return shape;
}

// Strides for every axis, from those of an array that may lack `axes`. Those get 0.
Dims spread(const Dims& strides, int rank, AxisMask axes) {
  Dims result;
  for (int axis = 0, next = 0; axis < rank; ++axis)
    result.push_back(axes[axis] ? 0 : strides[strides.size() == rank ? axis : next++]);
  return result;
}

// Shapes are matched from the end, and a missing axis has extent 1.
std::int64_t extent_from_end(const Dims& shape, int from_end) {
  return from_end <= shape.size() ? shape[shape.size() - from_end] : 1;
}

bool broadcasts_to(const Dims& shape, const Dims& target) {
  for (int from_end = 1; from_end <= shape.size(); ++from_end) {
    const std::int64_t extent = extent_from_end(shape, from_end);
    if (extent != 1 && extent != extent_from_end(target, from_end)) return false;
  }
  return shape.size() <= target.size();
}

Argument broadcast(Argument array, const Dims& shape) {
  if (array.shape == shape) return array;
  Dims strides;
  for (int from_end = shape.size(); from_end > 0; --from_end)
    strides.push_back(
        extent_from_end(array.shape, from_end) == 1 ? 0 : array.strides[array.shape.size() - from_end]);
  array.shape = shape;
  array.strides = strides;
  return array;
}

// A call's inputs, checked, and with one shape.
class CheckedInputs {
 public:
  explicit CheckedInputs(const Call& call) : call_(call) {
    for (const Argument* array : {&call.in, call.in2, call.per_line, &call.out}) {
      if (array != nullptr) check_argument(call.name, *array, call.executor.backend());
    }
    if (call.in2 == nullptr) return;
    const Dims shape = input_shape(call.name, call.in, call.in2);
    static_cast<void>(element_count(shape));  // throws if together they are too many
    first_ = broadcast(call.in, shape);
    second_ = broadcast(*call.in2, shape);
  }

  [[nodiscard]] const Dims& shape() const { return first().shape; }

  void check_apart(const Argument& out, InPlace in_place) const {
    check_overlap(call_.name, first(), out, in_place);
    if (second_) check_overlap(call_.name, *second_, out, in_place);
    if (call_.per_line != nullptr) check_overlap(call_.name, *call_.per_line, out, InPlace::refused);
  }

  [[nodiscard]] Axis axis(int index, std::int64_t out_step, std::int64_t per_line_step = 0) const {
    // The stride of an axis that never moves may be anything, and should not be multiplied.
    if (shape()[index] == 1) return {1, {}};
    return {shape()[index],
            {first().strides[index], out_step, per_line_step, second_ ? second_->strides[index] : 0}};
  }

 private:
  [[nodiscard]] const Argument& first() const { return first_ ? *first_ : call_.in; }

  const Call& call_;
  std::optional<Argument> first_;
  std::optional<Argument> second_;
};

// One stride of `out` for each axis of the input.
Dims result_strides(const Call& call, const Dims& shape, const AxisSet& axes, AxisMask reduced) {
  const Dims dropped = with_axes_dropped(shape, reduced);
  const Dims kept = with_axes_kept(shape, reduced);
  // Room for one number is enough for one number, however it is shaped.
  const bool single = dropped.empty() && element_count(call.out.shape) == 1;
  if (call.out.shape != dropped && call.out.shape != kept && !single) {
    fail(ErrorKind::shape, call.name, ": out has shape ", call.out.shape, ", but reducing shape ", shape,
         " over ", axes.listed() ? join("axes ", axes.listed().value_or(Dims{})) : "every axis", " gives ",
         dropped, " or ", kept);
  }
  return spread(call.out.strides, shape.size(), reduced);
}

// `out` with the input's shape, which a flat output of a flattened scan does not yet have.
Argument scanned_output(const Call& call, const Dims& shape, bool flattened) {
  Argument out = call.out;
  if (out.shape == shape) return out;
  const Dims flat = {element_count(shape)};
  if (!flattened || out.shape != flat) {
    fail(ErrorKind::shape, call.name, ": out has shape ", out.shape, ", but needs that of ",
         call.in2 != nullptr ? "the inputs" : call.in.name, ", ", shape,
         flattened && flat != shape ? join(", or ", flat) : "");
  }
  const std::int64_t step = flat[0] > 1 ? out.strides[0] : 0;
  out.shape = shape;
  out.strides = row_major_strides(shape);
  for (std::int64_t& stride : out.strides) stride *= step;
  return out;
}

Dims per_line_strides(const Call& call, const Dims& shape, AxisMask scanned) {
  if (call.per_line == nullptr) return spread(shape, shape.size(), AxisMask().set());  // all 0
  const Argument& array = *call.per_line;
  const Dims dropped = with_axes_dropped(shape, scanned);
  const Dims kept = with_axes_kept(shape, scanned);
  const Dims& target = array.shape.size() == shape.size() ? kept : dropped;
  if (!broadcasts_to(array.shape, target)) {
    fail(ErrorKind::shape, call.name, ": ", array.name, " has shape ", array.shape,
         ", but one value for each line is ", dropped, " or ", kept);
  }
  return spread(broadcast(array, target).strides, shape.size(), scanned);
}

}  // namespace

Dims input_shape(std::string_view call, const Argument& in, const Argument* in2) {
  if (in2 == nullptr) return in.shape;
  Dims shape;
  for (int from_end = std::max(in.shape.size(), in2->shape.size()); from_end > 0; --from_end) {
    const std::int64_t extent = extent_from_end(in.shape, from_end);
    shape.push_back(extent != 1 ? extent : extent_from_end(in2->shape, from_end));
  }
  if (!broadcasts_to(in2->shape, shape)) {
    fail(ErrorKind::shape, call, ": ", in.name, " has shape ", in.shape, " and ", in2->name, " has shape ",
         in2->shape, ", which cannot be broadcast together");
  }
  return shape;
}

Lines reduction_lines(const Call& call, const AxisSet& axes, LineOrder order,
                      std::string_view lacking_identity) {
  const CheckedInputs inputs(call);
  const Dims& shape = inputs.shape();
  const AxisMask reduced = reduced_axes(call.name, shape, axes);
  const Dims out_strides = result_strides(call, shape, axes, reduced);
  inputs.check_apart(call.out, InPlace::refused);

  Axes across;
  Axes along;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (reduced[axis] && shape[axis] == 0 && !lacking_identity.empty()) {
      fail(ErrorKind::shape, call.name, ": axis ", axis, " of shape ", shape, " is empty, and the ",
           lacking_identity, " of nothing needs an initial value");
    }
    (reduced[axis] ? along : across).push_back(inputs.axis(axis, out_strides[axis]));
  }
  return plan_lines(across, along, {}, order);
}

Lines scan_lines(const Call& call, std::optional<std::int64_t> axis, bool reverse) {
  const CheckedInputs inputs(call);
  const Dims& shape = inputs.shape();
  const AxisMask scanned = axis ? AxisMask().set(checked_axis(call.name, *axis, shape)) : AxisMask().set();
  const Argument out = scanned_output(call, shape, !axis);
  const Dims per_line = per_line_strides(call, shape, scanned);
  inputs.check_apart(out, InPlace::allowed);
  if (element_count(shape) == 0) return {};

  Axes across;
  Axes along;
  Offsets origin{};
  for (int index = 0; index < shape.size(); ++index) {
    Axis next = inputs.axis(index, out.strides[index], per_line[index]);
    if (scanned[index] && reverse) {
      origin = origin + next.step * (next.extent - 1);
      next.step = next.step * -1;
    }
    (scanned[index] ? along : across).push_back(next);
  }
  return plan_lines(across, along, origin, LineOrder::fixed);
}

void fetch_result(std::string_view call, const Executor& executor, const Dims& shape, const AxisSet& axes,
                  void* result, std::size_t bytes, const std::function<void(void* out)>& queue) {
  if (const Dims left = with_axes_dropped(shape, reduced_axes(call, shape, axes)); element_count(left) != 1)
    fail(ErrorKind::shape, call, ": the result has shape ", left, ", not one value; pass an output view");
  if (executor.space() == Space::host) return queue(result);
  const Backend& backend = executor.backend();
  backend.check_may_wait();
  backend.with_temporary(bytes, [&](void* on_device) {
    queue(on_device);
    backend.copy_to_host(result, on_device, bytes);
  });
}

}  // namespace detail

Dims reduced_shape(const Dims& shape, const AxisSet& axes, const ShapeOptions& options) {
  const detail::AxisMask reduced = detail::reduced_axes("reduce", shape, axes);
  return options.keepdims ? detail::with_axes_kept(shape, reduced)
                          : detail::with_axes_dropped(shape, reduced);
}

}  // namespace treefold
