// Tells a table's title and header from its rows.
#pragma once

#include <cstddef>
#include <cstdint>

#include "array.hpp"
#include "formats/table/columns.hpp"

namespace treefold::cli {

struct Header {
  ColumnNames names = {};
  std::int64_t line = 0;     // 0 if there is none, or if the names come from a comment
  std::size_t data_row = 0;  // the index in the sample of the first row below it and any title
};

// The names may be more or fewer than the columns. Throws where a row could be data as well as not.
Header find_header(const Sample& sample, const Columns& columns, const TableOptions& options,
                   Warnings& warnings);

}  // namespace treefold::cli
