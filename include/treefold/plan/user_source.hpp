// A user's operator, function or both in OpenCL C, with their types known at run time.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "treefold/core/dtype.hpp"

namespace treefold::detail {

inline constexpr std::size_t most_source_type_bytes = 128;

struct SourceType {
  std::optional<DType> dtype = std::nullopt;
  std::string_view name = {};  // if it is no number
  std::size_t bytes = 0;
  std::size_t alignment = 0;
};

struct SourceCode {
  std::string_view source;
  std::string_view name;
};

struct UserSource {
  // With none, the job's built-in operator is used, and the rest of this group is not.
  std::optional<SourceCode> op = std::nullopt;
  SourceType value = {};
  bool associative = false;
  const void* start = nullptr;  // as in Outside, if there is one
  bool has_initial = false;
  const void* fill = nullptr;

  std::optional<SourceCode> function = std::nullopt;
  SourceType result = {};

  int input_count = 1;  // 0 for an index range
  SourceType inputs[2] = {};
};

}  // namespace treefold::detail
