// Matrix Market files: a banner, comments, a size line, and an entry on each line.
#pragma once

#include "io/lines.hpp"
#include "sparse.hpp"

namespace treefold::cli {

// The whole matrix, with any symmetry written out: dense for the array format, sparse for coordinates.
// Its type is float64, int64, uint64 or complex128. A pattern's entries are float64 ones.
Matrix read_matrix_market(Lines& lines);

}  // namespace treefold::cli
