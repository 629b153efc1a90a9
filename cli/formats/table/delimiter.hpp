// Works out what parts a table's cells.
#pragma once

#include "formats/table/sample.hpp"

namespace treefold::cli {

// The sample under the delimiter that the options name, or Excel's `sep=;` line, or else that suits it best.
// Of the lines, it takes only Excel's.
Sample sample_with_delimiter(Lines& lines, const TableOptions& options, Warnings& warnings);

}  // namespace treefold::cli
