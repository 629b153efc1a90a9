#include "formats/table/first_row.hpp"

#include "formats/numbers.hpp"
#include "status.hpp"

namespace treefold::cli {
namespace {

constexpr int first_likely_year = 1800;
constexpr int last_likely_year = 2100;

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

bool is_years(const SampleRow& row) {
  return row.has(Content::number) && std::ranges::all_of(row.cells, [](const SampleCell& cell) {
           return cell.content != Content::number || is_year(cell);
         });
}

// Whether rising integers, such as doses or hours, stand above fractions.
bool is_scale_above(const SampleRow& row, const SampleRow& below) {
  if (row.cells.size() < 3 || below.cells.size() != row.cells.size()) return false;
  std::optional<int> last;
  for (std::size_t column = 1; column < row.cells.size(); ++column) {
    const auto step = parse_as<int>(row.cells[column].text);
    if (step <= last || spell(below.cells[column].text).kind != Spelling::Kind::real) return false;
    last = step;
  }
  return true;
}

}  // namespace

bool is_marked_as_names(std::span<const SampleRow> rows, Warnings& warnings) {
  const SampleRow& row = rows[0];
  if (rows.size() == 1) return false;
  if (row.cells[0].text.empty() && rows[1].cells[0].text == "0" &&
      counts_from_zero(std::span(row.cells).subspan(1)))
    return true;
  const auto is_quoted_name = [](const SampleCell& cell) { return cell.quoted && !cell.text.empty(); };
  const auto needs_quotes = [](const SampleCell& cell) {
    return cell.content == Content::number && cell.text.find(',') != cell.text.npos;
  };
  if (std::ranges::all_of(row.cells, needs_quotes)) return false;
  const auto has_quoted_number = [](const SampleRow& below) {
    return std::ranges::any_of(
        below.cells, [](const auto& cell) { return cell.quoted && cell.content == Content::number; });
  };
  if (!std::ranges::all_of(row.cells, is_quoted_name) || !rows[1].has(Content::number) ||
      std::ranges::any_of(rows.subspan(1), has_quoted_number))
    return false;
  if (row.has(Content::number)) {
    warnings.push_back(
        formatted("{} is read as the header, since only its numbers are in quotes; pass "
                  "--header or --no-header",
                  row.describe()));
  }
  return true;
}

bool may_be_names(std::span<const SampleRow> rows, const Columns& columns) {
  const SampleRow& row = rows[0];
  const std::span below = rows.subspan(1);
  if (below.empty() || columns.width == 1) return false;
  const bool years = is_years(row) && !is_years(below[0]) && !is_years(below.back());
  const bool numbering = counts_from_zero(row.cells) && below[0].text.find('.') != row.text.npos;
  const bool labelled = columns.content(0) == Content::text && row.has(Content::number);
  const bool cross_table = labelled && (row.cells[0].text.empty() || is_scale_above(row, below[0]));
  return years || numbering || cross_table;
}

void check_is_data(std::span<const SampleRow> rows, const Columns& columns, Warnings& warnings) {
  constexpr std::string_view choices = "pass --header if the line names the columns, or --no-header if not";
  const SampleRow& row = rows[0];
  if (!row.fits(columns.width)) return;
  if (const auto column = columns.find_stray_text(row)) {
    fail("{} is not a number, though others in its {} are; {}", row.spot(*column).describe(),
         row.has(Content::number) ? "row and column" : "column", choices);
  }
  if (!may_be_names(rows, columns)) return;
  // Numbers alone may be a result of ours, which has to read back.
  if (row.count(Content::number) < row.cells.size()) fail("{} may be a header; {}", row.describe(), choices);
  warnings.push_back(formatted("{} is read as numbers, but may be a header; {}", row.describe(), choices));
}

}  // namespace treefold::cli
