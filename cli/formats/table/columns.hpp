// How many columns a table has, and what they hold.
#pragma once

#include <cstddef>
#include <vector>

#include "formats/table/sample.hpp"

namespace treefold::cli {

struct Columns {
  std::size_t width = 1;
  std::vector<Content> contents = {};  // what each of the sample's columns mostly holds
  bool trailing_delimiters = false;    // whether most rows go on with empty cells

  [[nodiscard]] Content content(std::size_t column) const {
    return column < contents.size() ? contents[column] : Content::number;
  }
};

Columns measure_columns(const Sample& sample);

}  // namespace treefold::cli
