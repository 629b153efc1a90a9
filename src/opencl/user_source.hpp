// Fits a user's OpenCL C to the kernels.
#pragma once

#include "opencl/recipe.hpp"
#include "treefold/plan/user_source.hpp"

namespace treefold::detail::opencl {

// Throws if a name is no identifier, or is missing.
void add_users_source(Recipe& recipe, const UserSource& source);

}  // namespace treefold::detail::opencl
