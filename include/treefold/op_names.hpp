// The built-in operators as a whole, for the checks and messages of the library and its front ends.
#pragma once

#include <string>

#include "treefold/core/op.hpp"

namespace treefold::detail {

inline constexpr Op last_op = Op::count;

// As "sum, prod or min": all the operators, or those that are `wanted`.
std::string op_names(bool (*wanted)(Op) = nullptr);

}  // namespace treefold::detail
