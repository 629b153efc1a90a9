// NumPy's .npy files: a signature, a version, the header's length, the header, and the elements.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "array.hpp"
#include "formats/npy_header.hpp"
#include "io/input.hpp"

namespace treefold::cli {

inline constexpr std::string_view npy_signature = "\x93NUMPY";

// Formats 1 to 3. The array comes back aligned and in this machine's byte order, in the file's layout.
Array read_npy(Input& input, TwoByteItems two_byte_items);

// The same in two steps. The first also checks the size of a file, which a pipe cannot tell.
NpyHeader read_npy_header(Input& input, TwoByteItems two_byte_items);
Array read_npy_elements(Input& input, const NpyHeader& header);

// Throws unless the array takes exactly the `found` bytes that follow its header.
void check_data_size(const NpyHeader& header, std::uint64_t found);

void to_native_byte_order(const NpyHeader& header, std::span<char> elements);

// All that comes before the elements, in format 1 and for row-major order.
std::string npy_preamble(DType type, const Dims& shape);

}  // namespace treefold::cli
