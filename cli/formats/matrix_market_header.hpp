// What the banner and the size line of a Matrix Market file say.
#pragma once

#include <cstdint>

#include "io/lines.hpp"

namespace treefold::cli {

enum class Format { coordinate, array };
enum class Field { real, integer, unsigned_integer, complex, pattern };
enum class Symmetry { general, symmetric, skew, hermitian };

struct MatrixMarketHeader {
  Format format = Format::coordinate;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t entries = 0;  // that the file must hold, before any are mirrored
  std::int64_t size_line = 0;
};

// Whether a banner comes before anything but comments. It leaves the lines to be read.
bool is_matrix_market(Lines& lines);

// Reads up to the size line. Refuses a matrix that this machine's memory could not hold and multiply.
MatrixMarketHeader read_matrix_market_header(Lines& lines);

}  // namespace treefold::cli
