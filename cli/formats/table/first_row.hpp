// Judges a first row that is not plainly words: it may be data, or a header of numbers.
#pragma once

#include <span>

#include "formats/table/columns.hpp"

namespace treefold::cli {

// Numbers are names where pandas' empty corner says so, or quotes that the numbers below lack.
bool is_marked_as_names(std::span<const SampleRow> rows, Warnings& warnings);

// Throws or warns if the first row could be a header all the same: partly text, years, or a scale.
void check_is_data(std::span<const SampleRow> rows, const Columns& columns, Warnings& warnings);

// Whether the numbers of the first row are as a header has them, such as years.
bool may_be_names(std::span<const SampleRow> rows, const Columns& columns);

}  // namespace treefold::cli
