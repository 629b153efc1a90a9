// Checks on the arrays of a call. `call` is its name, which starts each message.
#pragma once

#include <cstdint>
#include <string_view>

#include "backend.hpp"
#include "treefold/plan/call.hpp"

namespace treefold::detail {

// Well formed, aligned, and in memory that the back end can reach.
void check_argument(std::string_view call, const Argument& array, const Backend& backend);

// The axis counted from the front.
int checked_axis(std::string_view call, std::int64_t axis, const Dims& shape);

}  // namespace treefold::detail
