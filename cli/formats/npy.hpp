// NumPy's .npy files: a signature, a version, the header's length, the header, and the elements.
#pragma once

#include <string_view>

#include "array.hpp"
#include "formats/npy_header.hpp"
#include "io/input.hpp"

namespace treefold::cli {

inline constexpr std::string_view npy_signature = "\x93NUMPY";

// Formats 1 to 3. The array comes back aligned and in this machine's byte order, in the file's layout.
Array read_npy(Input& input, TwoByteItems two_byte_items);

// Format 1, row-major.
void write_npy(const AnyBuffer& on_host, const Sink& sink);

}  // namespace treefold::cli
