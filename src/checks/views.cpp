#include "checks/views.hpp"

#include <algorithm>

#include "message.hpp"

namespace treefold::detail {
namespace {

// Leaves room to add and scale offsets without overflow.
constexpr std::int64_t max_span_bytes = std::int64_t{1} << 60;

bool spans_too_much(const AnyConstView& view) {
  __extension__ using Wide = __int128;
  Wide span = 0;
  for (int axis = 0; axis < view.shape.size() && span <= max_span_bytes; ++axis) {
    const Wide stride = view.strides[axis];
    if (view.shape[axis] > 1) span += (view.shape[axis] - 1) * (stride < 0 ? -stride : stride);
  }
  return span > max_span_bytes / static_cast<std::int64_t>(size_of(view.dtype));
}

std::string_view name(Space space) { return space == Space::cuda ? "CUDA" : "host"; }

}  // namespace

void check_view(std::string_view call, std::string_view argument, const AnyConstView& view,
                const Backend& backend) {
  if (view.dtype > DType::complex128) {
    fail(ErrorKind::type, call, ": ", argument, " has the unknown dtype ", static_cast<int>(view.dtype));
  }
  if (view.strides.size() != view.shape.size()) {
    fail(ErrorKind::shape, call, ": ", argument, " has shape ", view.shape, " but strides ", view.strides,
         "; it needs one stride for each axis");
  }
  if (view.space != Space::unspecified && view.space != backend.space()) {
    fail(ErrorKind::device, call, ": ", argument, " is in ", name(view.space),
         " memory, but the executor is ", backend.name());
  }
  const bool empty = element_count(view.shape) == 0;
  if (spans_too_much(view)) {
    fail(ErrorKind::shape, call, ": ", argument, " with shape ", view.shape, " and strides ", view.strides,
         " spans more than the limit of 2^60 bytes");
  }
  if (empty) return;
  if (view.handle == nullptr)
    fail(ErrorKind::value, call, ": ", argument, " is null, but has shape ", view.shape);
  const std::size_t alignment = visit_dtype(view.dtype, []<class T>(Tag<T>) { return alignof(T); });
  if (const std::size_t past = reinterpret_cast<std::uintptr_t>(first_element(view)) % alignment; past != 0) {
    fail(ErrorKind::value, call, ": ", argument, " is misaligned: ", view.dtype,
         " needs an address that is a multiple of ", alignment, ", and this one is off by ", past);
  }
  backend.check_reachable(first_element(view), argument);
}

int checked_axis(std::string_view call, std::int64_t axis, const Dims& shape) {
  const int rank = shape.size();
  if (axis < -rank || axis >= rank) {
    fail(
        ErrorKind::axis, call, ": axis ", axis, " is out of range for shape ", shape,
        rank == 0 ? std::string(", which has no axes") : join("; it must be from ", -rank, " to ", rank - 1));
  }
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

}  // namespace treefold::detail
