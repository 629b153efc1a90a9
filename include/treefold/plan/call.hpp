// The arrays of a call, whatever their types, and the checks that turn them into lines.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "treefold/core/view.hpp"
#include "treefold/executor.hpp"
#include "treefold/options.hpp"
#include "treefold/plan/lines.hpp"

namespace treefold::detail {

struct Argument {
  std::string_view name;
  Space space;
  const void* first;          // the element whose indices are all zero
  std::size_t element_bytes;  // 0 for an index range, which is in no memory
  std::size_t alignment;
  std::string_view type_name;
  Dims shape;
  Dims strides;
};

template <class T>
T* first_element(T* handle, std::int64_t byte_offset) {
  using Byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;
  return handle == nullptr ? nullptr : reinterpret_cast<T*>(reinterpret_cast<Byte*>(handle) + byte_offset);
}

template <class AnyView>
auto* first_element(const AnyView& view) {
  return detail::first_element(view.handle, view.byte_offset);
}

// Throws if the view's type is unknown. `call` starts the message.
Argument argument_of(std::string_view call, std::string_view name, const AnyConstView& view);

template <class T>
Argument argument_of(std::string_view /*call*/, std::string_view name, const View<T>& view) {
  return {name,       view.space,  detail::first_element(view), sizeof(T), alignof(T), "its type",
          view.shape, view.strides};
}

// The indices from 0 to `count` - 1.
Argument index_range(std::string_view call, std::int64_t count);

// Two inputs are broadcast against each other, as in NumPy.
struct Call {
  std::string_view name;  // starts each message
  const Executor& executor;
  const Argument& in;
  const Argument& out;
  const Argument* in2 = nullptr;
  const Argument* per_line = nullptr;  // of a scan: one value for each line
};

// The shape of the inputs together.
Dims input_shape(std::string_view call, const Argument& in, const Argument* in2);

// `lacking_identity` names the operator if an empty line would have no result.
Lines reduction_lines(const Call& call, const AxisSet& axes, LineOrder order,
                      std::string_view lacking_identity);

// With no axis, the line is the whole array.
Lines scan_lines(const Call& call, std::optional<std::int64_t> axis, bool reverse);

// For a reduction of `shape` that gives one value: calls `queue` with room for it on the executor's device,
// waits, and copies it to `result`.
void fetch_result(std::string_view call, const Executor& executor, const Dims& shape, const AxisSet& axes,
                  void* result, std::size_t bytes, const std::function<void(void* out)>& queue);

}  // namespace treefold::detail
