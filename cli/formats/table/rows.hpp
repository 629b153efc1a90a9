// Reads a table's rows.
#pragma once

#include "formats/table/form.hpp"
#include "formats/table/notation.hpp"
#include "formats/table/values.hpp"
#include "io/lines.hpp"

namespace treefold::cli {

// Adds the chosen cells of all the remaining lines to `values`.
void read_rows(Lines& lines, const Form& form, Notation& notation, Values& values, Warnings& warnings);

}  // namespace treefold::cli
