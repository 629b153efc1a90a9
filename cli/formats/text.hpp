// Arrays as text.
#pragma once

#include "array.hpp"
#include "io/descriptor.hpp"

namespace treefold::cli {

struct TextStyle {};

struct TextArray {
  TextStyle style;
  DType type;
  Dims shape;
  ColumnNames columns = {};
};

// Writes some of the array's elements, in row-major order from number `first` on.
// A vector has one number to a line, and a matrix one row. With more axes, the matrices follow each other,
// parted by a blank line for each index before the last two that changes.
void write_text(const TextArray& array, std::int64_t first, std::string_view elements, const Sink& sink);

}  // namespace treefold::cli
