// Checks on the arrays of a call. `call` is its name, which starts each message.
#pragma once

#include <cstddef>
#include <string_view>

#include "backend.hpp"

namespace treefold::detail {

// Well formed, aligned, and in memory that the back end can reach. `argument` is "in" or "out".
void check_view(std::string_view call, std::string_view argument, const AnyConstView& view,
                const Backend& backend);

// The axis counted from the front.
int checked_axis(std::string_view call, std::int64_t axis, const Dims& shape);

template <class Void>
Void* first_element(const BasicAnyView<Void>& view) {
  using Byte = std::conditional_t<std::is_const_v<Void>, const std::byte, std::byte>;
  return view.handle == nullptr ? nullptr : static_cast<Byte*>(view.handle) + view.byte_offset;
}

}  // namespace treefold::detail
