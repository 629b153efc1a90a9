#include "checks/views.hpp"

#include <algorithm>

#include "opencl/address_range.hpp"
#include "treefold/core/message.hpp"

namespace treefold::detail {
namespace {

// Leaves room to add and scale offsets without overflow.
constexpr std::int64_t max_span_bytes = std::int64_t{1} << 60;

bool spans_too_much(const Argument& view) {
  __extension__ using Wide = __int128;
  Wide span = 0;
  for (int axis = 0; axis < view.shape.size() && span <= max_span_bytes; ++axis) {
    const Wide stride = view.strides[axis];
    if (view.shape[axis] > 1) span += (view.shape[axis] - 1) * (stride < 0 ? -stride : stride);
  }
  return span > max_span_bytes / static_cast<std::int64_t>(view.element_bytes);
}

std::string_view space_name(Space space) {
  if (space == Space::host) return "host";
  return space == Space::cuda ? "CUDA" : "OpenCL";
}

}  // namespace

void check_known(std::string_view call, std::string_view name, DType type) {
  if (type > DType::complex128)
    fail(ErrorKind::type, call, ": ", name, " has the unknown dtype ", static_cast<int>(type));
}

Argument argument_of(std::string_view call, std::string_view name, const AnyConstView& view) {
  check_known(call, name, view.dtype);
  const std::size_t alignment = visit_dtype(view.dtype, []<class T>(Tag<T>) { return alignof(T); });
  return {name,
          view.space,
          first_element(view),
          size_of(view.dtype),
          alignment,
          treefold::name(view.dtype),
          view.shape,
          view.strides};
}

Argument index_range(std::string_view call, std::int64_t count) {
  if (count < 0) fail(ErrorKind::value, call, ": the count is ", count, ", but must be from 0 to 2^63 - 1");
  return {"the index range", Space::unspecified, nullptr, 0, 1, "int64", {count}, {1}};
}

void check_argument(std::string_view call, const Argument& array, const Backend& backend) {
  if (array.element_bytes == 0) return;
  if (array.strides.size() != array.shape.size()) {
    fail(ErrorKind::shape, call, ": ", array.name, " has shape ", array.shape, " but strides ", array.strides,
         "; it needs one stride for each axis");
  }
  const Space space =
      array.space == Space::unspecified && is_opencl_address(array.first) ? Space::opencl : array.space;
  if (space != Space::unspecified && space != backend.space()) {
    fail(ErrorKind::device, call, ": ", array.name, " is in ", space_name(space),
         " memory, but the executor is ", backend.name());
  }
  const bool empty = element_count(array.shape) == 0;
  if (spans_too_much(array)) {
    fail(ErrorKind::shape, call, ": ", array.name, " with shape ", array.shape, " and strides ",
         array.strides, " spans more than the limit of 2^60 bytes");
  }
  if (empty) return;
  if (array.first == nullptr)
    fail(ErrorKind::value, call, ": ", array.name, " is null, but has shape ", array.shape);
  if (const std::size_t past = reinterpret_cast<std::uintptr_t>(array.first) % array.alignment; past != 0) {
    fail(ErrorKind::value, call, ": ", array.name, " is misaligned: ", array.type_name,
         " needs an address that is a multiple of ", array.alignment, ", and this one is off by ", past);
  }
  backend.check_reachable(array);
}

void check_vector(std::string_view call, const Argument& array, const Backend& backend, std::int64_t length,
                  std::string_view because) {
  check_argument(call, array, backend);
  if (length >= 0 && array.shape != Dims{length}) {
    fail(ErrorKind::shape, call, ": ", array.name, " has shape ", array.shape, ", but needs ", Dims{length},
         ", ", because);
  }
  if (array.shape.size() != 1)
    fail(ErrorKind::shape, call, ": ", array.name, " has shape ", array.shape, ", but needs one axis");
}

IndexArray checked_indices(std::string_view call, std::string_view name, const AnyConstView& view,
                           IndexKind kind) {
  if (category(view.dtype) != Category::integer || (kind == IndexKind::position && size_of(view.dtype) < 4)) {
    fail(ErrorKind::type, call, ": ", name, " is ", view.dtype, ", but must be integers",
         kind == IndexKind::position ? " of 32 or 64 bits" : "");
  }
  return {first_element(view), view.dtype, step_along(view.shape, view.strides, 0)};
}

int checked_axis(std::string_view call, std::int64_t axis, const Dims& shape) {
  const int rank = shape.size();
  if (axis < -rank || axis >= rank) {
    const std::string range =
        rank == 0 ? ", which has no axes" : join("; it must be from ", -rank, " to ", rank - 1);
    throw AxisOutOfRange(join(call, ": axis ", axis, " is out of range for shape ", shape, range), axis,
                         rank);
  }
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

}  // namespace treefold::detail
