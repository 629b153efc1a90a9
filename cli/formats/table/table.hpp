// Text tables: one number to a line, or rows of cells parted by commas, semicolons, tabs, bars or spaces.
#pragma once

#include "array.hpp"
#include "formats/table/options.hpp"
#include "formats/table/sample.hpp"
#include "io/lines.hpp"

namespace treefold::cli {

// The chosen columns, of shape (rows,) if there is one and else (rows, columns). Whatever was read in one of
// two likely ways is added to `warnings`.
Array read_table(Lines& lines, const TableOptions& options, const TableUse& use, Warnings& warnings);

}  // namespace treefold::cli
