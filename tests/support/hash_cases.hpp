// Turns a Case into what the hash operator's tasks need.
#pragma once

#include <cstddef>
#include <optional>

#include "support/array.hpp"
#include "support/case.hpp"
#include "support/hash_operator.hpp"

namespace treefold::test {

// Input that the hash accepts as real elements.
Array sealed_input(const Case& call);
// None for a reduction.
std::optional<detail::ScanKind> kind_of(Form form);
detail::Lines lines_of(const Case& call, const AnyView& in, const AnyView& out);

template <class T>
T* first_element(const AnyView& view) {
  return reinterpret_cast<T*>(static_cast<std::byte*>(view.handle) + view.byte_offset);
}

}  // namespace treefold::test
