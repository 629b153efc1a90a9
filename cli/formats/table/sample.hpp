// A table's first rows, from which its delimiter and its header are worked out.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/table/cells.hpp"
#include "formats/table/spelling.hpp"
#include "io/lines.hpp"

namespace treefold::cli {

using Warnings = std::vector<std::string>;

enum class Content { empty, missing, number, text };

struct SampleCell : Cell {
  Content content = Content::empty;
};

struct SampleRow {
  std::string_view text;  // with its ending
  std::int64_t line = 0;
  std::vector<SampleCell> cells = {};   // of a very wide row, only the first
  std::size_t size = 0;                 // of the whole row
  std::size_t used = 0;                 // the same, less the empty cells at its end
  std::string_view comment_above = {};  // the last since the row before, without its mark
  bool after_gap = false;               // whether a blank line or a comment parts it from that row

  [[nodiscard]] std::size_t count(Content content) const {
    return std::ranges::count(cells, content, &SampleCell::content);
  }
  [[nodiscard]] bool has(Content content) const { return count(content) > 0; }
  [[nodiscard]] bool fits(std::size_t width) const { return used <= width && width <= size; }
  [[nodiscard]] Spot spot(std::size_t column) const { return {line, column, {}, cells[column].text}; }
  // "line 3: '1,2'".
  [[nodiscard]] std::string describe() const;
};

// It points into the buffer of the Lines that it came from, and lasts until they move on.
struct Sample {
  Dialect dialect;
  std::vector<SampleRow> rows;  // neither blank, nor comments, nor dropped

  // The index of the first row that has a number, or the number of rows.
  [[nodiscard]] std::size_t first_with_number() const;
};

// Enough of the next lines to take a sample from.
std::string_view sample_text(Lines& lines, const TableOptions& options);

// `text` starts at line number `line`.
Sample take_sample(std::string_view text, std::int64_t line, char delimiter, const TableOptions& options);

// `spell`, as the delimiter and the options bear on it.
Spelling spell_cell(std::string_view text, char delimiter, const TableOptions& options);

}  // namespace treefold::cli
