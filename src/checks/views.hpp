// Checks on the arrays of a call. `call` is its name, which starts each message.
#pragma once

#include <cstdint>
#include <string_view>

#include "backend.hpp"
#include "treefold/plan/call.hpp"

namespace treefold::detail {

void check_known(std::string_view call, std::string_view name, DType type);

// Well formed, aligned, and in memory that the back end can reach.
void check_argument(std::string_view call, const Argument& array, const Backend& backend);

// The same, and with one axis, which has `length` unless that is negative. `because` then says why it should.
void check_vector(std::string_view call, const Argument& array, const Backend& backend,
                  std::int64_t length = -1, std::string_view because = {});

// Keys may be any integers, and offsets and columns those of 32 or 64 bits.
enum class IndexKind : std::uint8_t { key, position };

// Of a view that has passed `check_vector`. Throws if its type will not do.
IndexArray checked_indices(std::string_view call, std::string_view name, const AnyConstView& view,
                           IndexKind kind);

// The stride of an axis that never moves may be anything, and should not be multiplied.
inline std::int64_t step_along(const Dims& shape, const Dims& strides, int axis) {
  return shape[axis] > 1 ? strides[axis] : 0;
}

// The axis counted from the front.
int checked_axis(std::string_view call, std::int64_t axis, const Dims& shape);

}  // namespace treefold::detail
