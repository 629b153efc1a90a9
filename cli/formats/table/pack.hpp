// Moves a table's numbers into their array.
#pragma once

#include <cstddef>
#include <span>

#include "formats/table/words.hpp"
#include "treefold/buffer.hpp"

namespace treefold::cli {

// The words are doubles if the array is of floats, and else integers that fit it. They are used up.
// `imaginary` may be null or short. `places` has the column of each word of a row, or is empty.
void pack(Words& words, Words* imaginary, std::span<const std::size_t> places, AnyBuffer& array);

}  // namespace treefold::cli
