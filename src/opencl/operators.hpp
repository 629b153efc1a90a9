// Which file holds each built-in operator, and the constants that it shares with the other back ends.
#pragma once

#include <cstdint>
#include <string_view>

#include "opencl/recipe.hpp"
#include "treefold/plan/job.hpp"

namespace treefold::detail::opencl {

struct BuiltinOperator {
  std::string_view file;
  std::int64_t accumulator_bytes;
  bool associative;
};

BuiltinOperator builtin_operator(const Job& job);

// With its source.
void add_builtin_operator(Recipe& recipe, const Job& job);

}  // namespace treefold::detail::opencl
