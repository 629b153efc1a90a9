// The header is the last row of words above the first row of numbers, and what is above it is a title. Any
// row between the two counts as data, so that the reader names its fault.
#include "formats/table/header.hpp"

#include <span>

#include "formats/table/first_row.hpp"
#include "formats/text.hpp"
#include "status.hpp"

namespace treefold::cli {
namespace {

ColumnNames names_in(std::string_view text, const Dialect& dialect, std::size_t width) {
  ColumnNames names;
  while (const auto cell = cut_cell(text, dialect)) {
    names.push_back(without_formula_guard(cell->contents()));
    if (cell->last) break;
  }
  while (names.size() > width && names.back().empty()) names.pop_back();
  return names;
}

class Search {
 public:
  Search(const Sample& sample, const Columns& columns, const TableOptions& options, Warnings& warnings)
      : rows_(sample.rows), sample_(sample), columns_(columns), options_(options), warnings_(warnings) {}

  [[nodiscard]] Header run() const {
    const std::size_t body = first_row_of_numbers();
    for (std::size_t row = body; row-- > 0;) {
      if (!is_words(rows_[row]) || !spans_table(rows_[row])) continue;
      while (options_.header == true && follows_full_row(row)) --row;
      return header_at(row);
    }
    for (std::size_t row = body; row-- > 0;) {
      if (is_words(rows_[row]) && is_uneven_header(row)) return header_at(row);
    }
    std::size_t first = 0;
    while (first < body && is_title(rows_[first])) ++first;
    if (first == rows_.size()) return {.data_row = first};
    if (options_.header == true && is_named_by_comment(first))
      return {names_in_comment(rows_[first]), 0, first};
    if (options_.header == true ||
        (spans_table(rows_[first]) && is_marked_as_names(rows_.subspan(first), warnings_)))
      return header_at(first);

    const SampleRow& row = rows_[first];
    Header header = {names_in_comment(row), 0, first};
    if (header.names.empty()) check_is_data(rows_.subspan(first), columns_, warnings_);
    if (first > 0 && !row.after_gap) {
      warnings_.push_back(formatted("{} is left out as a title; --skip-lines {} confirms that",
                                    rows_[first - 1].describe(), row.line - 1));
    }
    return header;
  }

 private:
  [[nodiscard]] char delimiter() const { return sample_.dialect.delimiter; }

  [[nodiscard]] std::size_t first_row_of_numbers() const {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (rows_[row].fits(columns_.width) && rows_[row].has(Content::number) &&
          !columns_.find_stray_text(rows_[row]))
        return row;
    }
    const std::size_t first = sample_.first_with_number();
    return first < rows_.size() ? first : 1;
  }

  [[nodiscard]] bool is_words(const SampleRow& row) const {
    if (row.has(Content::number)) return false;
    if (sample_.first_with_number() == rows_.size()) return row.has(Content::text);
    return columns_.find_stray_text(row, Text::words).has_value();
  }

  [[nodiscard]] bool spans_table(const SampleRow& row) const {
    return row.fits(columns_.width) && (row.used > 1 || columns_.width == 1);
  }

  // With spaces for a delimiter, any title has several cells, and so does not count.
  [[nodiscard]] bool is_uneven_header(std::size_t index) const {
    const SampleRow& row = rows_[index];
    if (row.size + 1 == columns_.width && index + 1 < rows_.size()) {
      const SampleCell& below = rows_[index + 1].cells[0];
      if (below.quoted || (below.text == "1" && row.used > 1)) return true;
    }
    const bool is_prose = columns_.width == 1 && row.text.find(", ") != row.text.npos;
    return row.used > 1 && delimiter() != blanks && !is_prose;
  }

  [[nodiscard]] bool is_title(const SampleRow& row) const {
    if (spans_table(row) || !row.has(Content::text) || resembles_number(row.cells[0].text)) return false;
    return columns_.content(0) != Content::text || (!row.fits(columns_.width) && !row.has(Content::number));
  }

  // As numpy.savetxt writes a header.
  [[nodiscard]] ColumnNames names_in_comment(const SampleRow& row) const {
    if (row.comment_above.empty()) return {};
    ColumnNames names = names_in(row.comment_above, sample_.dialect, columns_.width);
    if (names.size() != columns_.width) names = names_in(row.comment_above, {blanks, ""}, columns_.width);
    const auto is_name = [&](const std::string& name) {
      return !spell(name).is_number() && (columns_.width > 1 || (name.find_first_not_of('#') != name.npos &&
                                                                 name.find(' ') == name.npos));
    };
    if (names.size() != columns_.width || !std::ranges::all_of(names, is_name)) return {};
    if (names[0].empty()) names[0] += '#';  // the mark was a name itself
    return names;
  }

  // For --header, where the first row has numbers. Years and the like are still names.
  [[nodiscard]] bool is_named_by_comment(std::size_t index) const {
    const SampleRow& row = rows_[index];
    if (!row.has(Content::number) || columns_.find_stray_text(row) || names_in_comment(row).empty())
      return false;
    Warnings unneeded;
    if (!may_be_names(rows_.subspan(index), columns_) && !is_marked_as_names(rows_.subspan(index), unneeded))
      return true;
    warnings_.push_back(
        formatted("{} is read as the header, but the comment above may be; --skip-lines {} confirms that, "
                  "and --no-header reads the line as numbers",
                  row.describe(), row.line - 1));
    return false;
  }

  // A gap sets a title apart, unless the file has one after every line.
  [[nodiscard]] bool is_set_apart(std::size_t index) const {
    return rows_[index].after_gap && (index + 1 == rows_.size() || !rows_.back().after_gap);
  }

  // The row above may also name last columns that are empty in the rows.
  [[nodiscard]] bool has_full_row_above(std::size_t index) const {
    if (index == 0) return false;
    const SampleRow& above = rows_[index - 1];
    const bool spans =
        above.used == columns_.width || (above.used > columns_.width && rows_.back().fits(above.used));
    return spans && above.count(Content::empty) <= 1 + above.size - above.used;
  }

  [[nodiscard]] bool follows_full_row(std::size_t index) const {
    return has_full_row_above(index) && !is_set_apart(index);
  }

  // Whether the row above, though more likely a title, has a name for this one's text.
  [[nodiscard]] bool follows_possible_header(std::size_t index) const {
    if (index == 0 || rows_[index - 1].has(Content::number)) return false;
    const SampleRow& above = rows_[index - 1];
    const std::size_t column = columns_.find_stray_text(rows_[index]).value_or(0);
    if (column >= above.cells.size() || above.cells[column].content != Content::text) return false;
    return columns_.width == 1 || has_full_row_above(index) || spans_table(above);
  }

  [[nodiscard]] static std::string title_choices(const SampleRow& title, const SampleRow& header) {
    return formatted("pass --skip-lines {} if line {} is a title, or --drop-lines {} if it is the header",
                     header.line - 1, title.line, header.line);
  }

  [[nodiscard]] std::string describe_text(const SampleRow& row) const {
    return row.spot(columns_.find_stray_text(row).value_or(0)).describe();
  }

  void warn_of_title(const SampleRow& title, const SampleRow& header) const {
    warnings_.push_back(
        formatted("{} is read as a name; {}", describe_text(header), title_choices(title, header)));
  }

  // Two rows of words are a title and a header, or a header and a row that is not numbers.
  void check_title(const SampleRow& title, const SampleRow& header) const {
    const std::string pause =
        columns_.width == 1 || delimiter() == blanks ? " " : std::string{delimiter(), ' '};
    const bool is_prose = title.text.find(pause) != title.text.npos &&
                          (pause.size() == 1 || header.text.find(pause) == header.text.npos);
    if (is_prose && title.has(Content::number) && title.cells[0].content == Content::text) return;
    if (!is_prose) fail("{} is not a number; {}", describe_text(header), title_choices(title, header));
    warn_of_title(title, header);
  }

  [[nodiscard]] Header header_at(std::size_t index) const {
    const SampleRow& row = rows_[index];
    for (const SampleRow& title : rows_.first(index)) {
      if (title.has(Content::text) || !title.has(Content::number)) continue;
      fail("{} is above the header on line {}; if it is a title, pass --skip-lines {}", title.describe(),
           row.line, row.line - 1);
    }
    if (follows_full_row(index)) {
      check_title(rows_[index - 1], row);
    } else if (follows_possible_header(index)) {
      warn_of_title(rows_[index - 1], row);
    }
    return {names_in(row.text, sample_.dialect, columns_.width), row.line, index + 1};
  }

  std::span<const SampleRow> rows_;
  const Sample& sample_;
  const Columns& columns_;
  const TableOptions& options_;
  Warnings& warnings_;
};

}  // namespace

Header find_header(const Sample& sample, const Columns& columns, const TableOptions& options,
                   Warnings& warnings) {
  if (sample.rows.empty() || options.header == false) return {};
  return Search(sample, columns, options, warnings).run();
}

}  // namespace treefold::cli
