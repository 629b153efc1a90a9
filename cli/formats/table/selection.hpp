// Which of a table's columns are read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "formats/table/header.hpp"

namespace treefold::cli {

enum class Role : std::uint8_t {
  chosen,
  ignored,
  spacer,  // left out for being empty and having no name, so it must stay empty
};

struct Selection {
  std::vector<Role> roles;          // of each column of the file
  std::vector<std::size_t> places;  // in the array, of each chosen one; empty if they keep their order
  std::size_t count = 0;            // of the chosen
  ColumnNames names = {};           // of each column of the file, or none

  // Of the array's columns, or none.
  [[nodiscard]] ColumnNames chosen_names() const;
};

// Those that --columns lists. Without it, all but spacers and a first column of row labels.
Selection select_columns(const Sample& sample, const Columns& columns, Header header,
                         const TableOptions& options, Warnings& warnings);

// The columns that hold numbers, as --columns takes them: "1,3-5".
std::string list_numeric(const Columns& columns);

}  // namespace treefold::cli
