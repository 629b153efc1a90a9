// All that is known of a table before its rows are read, and what is said of a row that does not keep to it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/table/selection.hpp"

namespace treefold::cli {

struct Form {
  const TableOptions& options;
  Dialect dialect;
  Columns columns;
  Selection selection;
  // Where a label such as Total may be: the first column, or this one.
  std::size_t label_column = columns.first_with_text().value_or(0);

  [[nodiscard]] Spot spot(std::int64_t line, std::size_t column, std::string_view text) const {
    return {line, column, column < selection.names.size() ? selection.names[column] : std::string_view(),
            text};
  }

  // Throws if the comment that `text` starts with could as well be a row, such as `#1 fan,5`. If it is more
  // likely a comment, such as `# of fans,5`, and `warn` is set, returns a warning.
  [[nodiscard]] std::optional<std::string> check_comment(std::string_view text, std::int64_t line,
                                                         bool warn) const;
  // For a cell of several lines. Returns a warning if they look like rows between two stray quotes.
  [[nodiscard]] std::optional<std::string> check_line_breaks(const Spot& cell) const;
  // For a cell that is not read. Throws if it marks a row of totals.
  void check_label(const Spot& cell) const;
  // For a cell past the last column. Throws unless it comes of a trailing delimiter.
  void check_surplus(const Spot& cell) const;

  [[noreturn]] void fail_text(const Spot& cell) const;
  [[noreturn]] void fail_short(std::int64_t line, std::size_t cells) const;
};

}  // namespace treefold::cli
