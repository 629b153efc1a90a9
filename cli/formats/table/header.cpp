// The header is the last row of words above the first row of numbers, and what is above it is a title. Any
// row between the two counts as data, so that the reader names its fault.
#include "formats/table/header.hpp"

#include <span>

#include "formats/numbers.hpp"
#include "formats/text.hpp"
#include "status.hpp"

namespace treefold::cli {
namespace {

constexpr int first_likely_year = 1800;
constexpr int last_likely_year = 2100;

ColumnNames names_in(std::string_view text, const Dialect& dialect, std::size_t width) {
  ColumnNames names;
  while (const auto cell = cut_cell(text, dialect)) {
    names.push_back(without_formula_guard(cell->contents()));
    if (cell->last) break;
  }
  while (names.size() > width && names.back().empty()) names.pop_back();
  return names;
}

bool is_year(const SampleCell& cell) {
  const int year = parse_as<int>(cell.text).value_or(0);
  return year >= first_likely_year && year <= last_likely_year;
}

// Whether the cells are 0, 1, 2 and so on, as pandas calls columns that have no names.
bool counts_from_zero(std::span<const SampleCell> cells) {
  int next = 0;
  return std::ranges::all_of(cells,
                             [&](const SampleCell& cell) { return cell.text == std::to_string(next++); });
}

class Search {
 public:
  Search(const Sample& sample, const Columns& columns, const TableOptions& options, Warnings& warnings)
      : rows_(sample.rows), sample_(sample), columns_(columns), options_(options), warnings_(warnings) {}

  [[nodiscard]] Header run() const {
    const std::size_t body = first_row_of_numbers();
    for (std::size_t row = body; row-- > 0;) {
      if (is_words(rows_[row]) && spans_table(rows_[row])) return header_at(row);
    }
    for (std::size_t row = body; row-- > 0;) {
      if (is_words(rows_[row]) && is_uneven_header(row)) return header_at(row);
    }
    std::size_t first = 0;
    while (first < body && is_title(rows_[first])) ++first;
    if (first == rows_.size()) return {.data_row = first};
    if (options_.header == true || is_marked_as_names(first)) return header_at(first);

    const SampleRow& row = rows_[first];
    Header header = {names_in_comment(row), 0, first};
    if (!header.names.empty()) return header;
    check_is_data(first);
    if (first > 0 && !row.after_gap) {
      warnings_.push_back(formatted("{} is left out as a title; --skip-lines {} confirms that",
                                    describe_line(rows_[first - 1]), row.line - 1));
    }
    return header;
  }

 private:
  [[nodiscard]] char delimiter() const { return sample_.dialect.delimiter; }

  static std::string describe_line(const SampleRow& row) {
    return formatted("line {}: '{}'", row.line, printable(row.text.substr(0, row.text.size() - 1)));
  }

  // The first column where the row has text above numbers.
  template <class Accept>
  [[nodiscard]] std::optional<std::size_t> find_stray_text(const SampleRow& row, const Accept& accept) const {
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      const SampleCell& cell = row.cells[column];
      if (cell.content == Content::text && columns_.content(column) != Content::text && accept(cell.text))
        return column;
    }
    return std::nullopt;
  }
  [[nodiscard]] std::optional<std::size_t> find_stray_text(const SampleRow& row) const {
    return find_stray_text(row, [](std::string_view) { return true; });
  }

  [[nodiscard]] std::size_t first_row_of_numbers() const {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (rows_[row].fits(columns_.width) && rows_[row].has(Content::number) && !find_stray_text(rows_[row]))
        return row;
    }
    const std::size_t first = sample_.first_with_number();
    return first < rows_.size() ? first : 1;
  }

  [[nodiscard]] bool is_words(const SampleRow& row) const {
    if (row.has(Content::number)) return false;
    if (sample_.first_with_number() == rows_.size()) return row.has(Content::text);
    return find_stray_text(row, [](std::string_view text) { return !resembles_number(text); }).has_value();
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
    return row.used > 1 && delimiter() != blanks;
  }

  [[nodiscard]] bool is_title(const SampleRow& row) const {
    if (spans_table(row) || !row.has(Content::text) || resembles_number(row.cells[0].text)) return false;
    return columns_.content(0) != Content::text || (!row.fits(columns_.width) && !row.has(Content::number));
  }

  // Numbers are names where pandas' empty corner says so, or quotes that the numbers below lack.
  [[nodiscard]] bool is_marked_as_names(std::size_t index) const {
    const SampleRow& row = rows_[index];
    if (!spans_table(row) || index + 1 == rows_.size()) return false;
    if (row.cells[0].text.empty() && rows_[index + 1].cells[0].text == "0" &&
        counts_from_zero(std::span(row.cells).subspan(1)))
      return true;
    const auto is_quoted_name = [](const SampleCell& cell) {
      return cell.quoted && !cell.text.empty() &&
             (cell.content != Content::number || cell.text.find(',') == cell.text.npos);
    };
    const auto has_quoted_number = [](const SampleRow& below) {
      return std::ranges::any_of(
          below.cells, [](const auto& cell) { return cell.quoted && cell.content == Content::number; });
    };
    if (!std::ranges::all_of(row.cells, is_quoted_name) || !rows_[index + 1].has(Content::number) ||
        std::ranges::any_of(rows_.subspan(index + 1), has_quoted_number))
      return false;
    if (row.has(Content::number)) {
      warnings_.push_back(
          formatted("{} is read as the header, since only its numbers are in quotes; pass "
                    "--header or --no-header",
                    describe_line(row)));
    }
    return true;
  }

  // As numpy.savetxt writes a header.
  [[nodiscard]] ColumnNames names_in_comment(const SampleRow& row) const {
    if (row.comment_above.empty()) return {};
    ColumnNames names = names_in(row.comment_above, sample_.dialect, columns_.width);
    if (names.size() != columns_.width) names = names_in(row.comment_above, {blanks, ""}, columns_.width);
    const auto is_name = [&](const std::string& name) {
      return !spell(name).is_number() &&
             (columns_.width > 1 || (!name.empty() && name.find(' ') == name.npos));
    };
    if (names.size() != columns_.width || !std::ranges::all_of(names, is_name)) return {};
    if (names[0].empty()) names[0] += '#';  // the mark was a name itself
    return names;
  }

  [[nodiscard]] bool is_years(const SampleRow& row) const {
    return row.has(Content::number) && std::ranges::all_of(row.cells, [](const SampleCell& cell) {
             return cell.content != Content::number || is_year(cell);
           });
  }

  void check_is_data(std::size_t index) const {
    constexpr std::string_view choices = "pass --header if the line names the columns, or --no-header if not";
    const SampleRow& row = rows_[index];
    if (!row.fits(columns_.width)) return;
    if (const auto column = find_stray_text(row)) {
      fail("{} is not a number, though others in its {} are; {}", row.spot(*column).describe(),
           row.has(Content::number) ? "row and column" : "column", choices);
    }
    const std::span below = rows_.subspan(index + 1);
    if (below.empty() || columns_.width == 1) return;
    const auto has_year = [](const SampleRow& other) { return std::ranges::any_of(other.cells, is_year); };
    const bool years = is_years(row) && !has_year(below[0]) && !has_year(below.back());
    const bool numbering = counts_from_zero(row.cells) && below[0].text.find('.') != row.text.npos;
    if (!years && !numbering) return;
    // Numbers alone may be a result of ours, which has to read back.
    if (row.count(Content::number) < row.cells.size())
      fail("{} may be a header; {}", describe_line(row), choices);
    warnings_.push_back(
        formatted("{} is read as numbers, but may be a header; {}", describe_line(row), choices));
  }

  // Two rows of words are a title and a header, or a header and a row that is not numbers.
  void check_title(const SampleRow& title, const SampleRow& header) const {
    const std::size_t width = columns_.width;
    if (header.after_gap || title.used != width || title.count(Content::empty) > 1 + title.size - width)
      return;
    const std::string pause = width == 1 || delimiter() == blanks ? " " : std::string{delimiter(), ' '};
    const bool is_prose = title.text.find(pause) != title.text.npos &&
                          (pause.size() == 1 || header.text.find(pause) == header.text.npos);
    const std::string choices =
        formatted("pass --skip-lines {} if line {} is a title, or --drop-lines {} if it is the header",
                  header.line - 1, title.line, header.line);
    const std::string text = header.spot(find_stray_text(header).value_or(0)).describe();
    if (!is_prose) fail("{} is not a number; {}", text, choices);
    warnings_.push_back(formatted("{} is read as a name; {}", text, choices));
  }

  [[nodiscard]] Header header_at(std::size_t index) const {
    const SampleRow& row = rows_[index];
    for (const SampleRow& title : rows_.first(index)) {
      if (title.has(Content::text) || !title.has(Content::number)) continue;
      fail("{} is above the header on line {}; if it is a title, pass --skip-lines {}", describe_line(title),
           row.line, row.line - 1);
    }
    if (index > 0) check_title(rows_[index - 1], row);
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
