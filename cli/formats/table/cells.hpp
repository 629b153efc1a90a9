// Cuts a table's text into cells. The text is always whole lines, each ended by LF.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/table/options.hpp"

namespace treefold::cli {

// Whether the letter may surround a cell's contents.
inline bool pads(char letter, char delimiter) {
  return letter == ' ' || (letter == '\t' && delimiter != '\t');
}

struct Dialect {
  char delimiter = ',';
  std::optional<std::string> comment = std::nullopt;  // with none, each of #, % and //

  // What follows the mark, if the first line of `text` is a comment.
  [[nodiscard]] std::optional<std::string_view> comment_in(std::string_view text) const;
  // Whether the first line of `text` holds nothing but spaces and delimiters.
  [[nodiscard]] bool is_blank(std::string_view text) const;
};

struct Cell {
  std::string_view text;  // without its padding and outer quotes
  bool quoted = false;
  bool last = false;             // of its row
  bool has_remark = false;       // which ends the row
  std::int64_t line_breaks = 0;  // inside the quotes

  // In UTF-8, on one line, and with doubled quotes made single.
  [[nodiscard]] std::string contents() const;
};

// Takes the first cell, and the delimiter or line ending after it, off `text`. If the cell opens a quote that
// `text` does not close, it takes nothing. Before the last column, a # is text and starts no remark.
std::optional<Cell> cut_cell(std::string_view& text, const Dialect& dialect, bool may_be_last = true);

// Takes the first line off `text`, and returns it without its ending.
std::string_view cut_line(std::string_view& text);

// Where a cell is, for messages.
struct Spot {
  std::int64_t line;
  std::size_t column;  // from 0
  std::string_view name;
  std::string_view text;

  // "line 3, column 2 (mass): 'abc'", with the column counted from 1.
  [[nodiscard]] std::string describe() const;
};

}  // namespace treefold::cli
