// How many columns a table has, and what they hold.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "formats/table/sample.hpp"

namespace treefold::cli {

enum class Text { any, words };  // words do not resemble numbers

struct Columns {
  std::size_t width = 1;
  std::vector<Content> contents = {};  // what each of the sample's columns mostly holds
  bool trailing_delimiters = false;    // whether most rows go on with empty cells

  [[nodiscard]] Content content(std::size_t column) const {
    return column < contents.size() ? contents[column] : Content::number;
  }
  [[nodiscard]] std::optional<std::size_t> first_with_text() const;
  // The first column where the row has text, but others have none.
  [[nodiscard]] std::optional<std::size_t> find_stray_text(const SampleRow& row, Text kind = Text::any) const;
};

Columns measure_columns(const Sample& sample);

}  // namespace treefold::cli
