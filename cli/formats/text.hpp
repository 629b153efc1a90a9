// Arrays as text.
#pragma once

#include "array.hpp"
#include "io/descriptor.hpp"

namespace treefold::cli {

struct TextStyle {
  char delimiter = ' ';  // with a comma or a tab, the columns' names come first
};

struct TextArray {
  TextStyle style;
  DType type;
  Dims shape;
  ColumnNames columns = {};
};

// Writes some of the array's elements, in row-major order from number `first` on.
// A vector has one number to a line, and a matrix one row. With more axes, the matrices follow each other,
// parted by a blank line for each index before the last two that changes.
// The call that starts at 0 writes any header. A vector with a name for each element is one row below it.
void write_text(const TextArray& array, std::int64_t first, std::string_view elements, const Sink& sink);

// A name that a spreadsheet would run as a formula is written after an apostrophe. This takes that off again.
std::string without_formula_guard(std::string name);

}  // namespace treefold::cli
