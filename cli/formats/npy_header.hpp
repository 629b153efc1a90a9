// The header of a .npy file: the text of a Python dictionary that gives the type, layout and shape.
#pragma once

#include <bit>
#include <string>
#include <string_view>

#include "array.hpp"

namespace treefold::cli {

// The format has no name for bfloat16, so only the user can say that a file holds it.
enum class TwoByteItems {
  as_named,
  bfloat16,
  bfloat16_if_any,  // a file of another type is no error, since the option may be meant for a second file
};

struct NpyHeader {
  DType type = DType::float64;
  std::endian byte_order = std::endian::native;
  Layout layout = Layout::row_major;
  Dims shape;
};

NpyHeader parse_npy_header(std::string_view text, TwoByteItems two_byte_items);

// For a row-major array in this machine's byte order, spelled as NumPy spells it.
std::string format_npy_header(DType type, const Dims& shape);

}  // namespace treefold::cli
