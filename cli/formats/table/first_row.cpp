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

// The steps between the numbers that follow a row's label; none unless all are numbers.
std::vector<double> steps_of(const SampleRow& row) {
  std::vector<double> steps;
  for (std::size_t column = 2; column < row.cells.size(); ++column) {
    const auto from = parse_as<double>(row.cells[column - 1].text);
    const auto to = parse_as<double>(row.cells[column].text);
    if (!from || !to) return {};
    steps.push_back(*to - *from);
  }
  return steps;
}

bool is_evenly_spaced(const SampleRow& row) {
  const std::vector<double> steps = steps_of(row);
  return steps.size() > 1 && std::ranges::count(steps, steps[0]) == std::ssize(steps);
}

bool has_fraction(const SampleRow& row) {
  return std::ranges::any_of(
      row.cells, [](const SampleCell& cell) { return spell(cell.text).kind == Spelling::Kind::real; });
}

// Weaker signs than may_be_names takes: labelled numbers that only rise or only fall, unlike every row below.
bool stands_out_as_scale(const SampleRow& row, std::span<const SampleRow> below) {
  const std::vector<double> steps = steps_of(row);
  if (steps.empty() || below.empty() || row.cells[0].content != Content::text ||
      !std::ranges::all_of(steps, [&](double step) { return step * steps[0] > 0; }))
    return false;
  const bool fractions = has_fraction(row);
  return std::ranges::all_of(below,
                             [&](const SampleRow& other) { return has_fraction(other) != fractions; }) ||
         (is_evenly_spaced(row) && std::ranges::none_of(below, is_evenly_spaced));
}

// pandas calls a lone column 0. Whoever writes 6.0 below would have written a zero as 0.0.
bool is_zero_above_floats(const SampleRow& row, std::span<const SampleRow> below) {
  return row.text == "0\n" && std::ranges::all_of(below, has_fraction) &&
         std::ranges::any_of(below, [](const SampleRow& other) { return other.text.ends_with(".0\n"); });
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
  if (below.empty()) return false;
  if (columns.width == 1) return is_zero_above_floats(row, below);
  const bool years = is_years(row) && !is_years(below[0]) && !is_years(below.back());
  const bool numbering = counts_from_zero(row.cells) && below[0].text.find('.') != row.text.npos;
  const bool labelled = columns.content(0) == Content::text && row.has(Content::number);
  const bool cross_table = labelled && (row.cells[0].text.empty() || is_scale_above(row, below[0]));
  const bool indexed =
      row.cells[0].text.empty() && counts_from_zero(std::span(row.cells).subspan(1)) &&
      std::ranges::none_of(below, [](const auto& other) { return other.cells[0].text.empty(); });
  return years || numbering || cross_table || indexed;
}

void check_is_data(std::span<const SampleRow> rows, const Columns& columns, Warnings& warnings) {
  constexpr std::string_view choices = "pass --header if the line names the columns, or --no-header if not";
  const SampleRow& row = rows[0];
  if (!row.fits(columns.width)) return;
  if (const auto column = columns.find_stray_text(row)) {
    fail("{} is not a number, though others in its {} are; {}", row.spot(*column).describe(),
         row.has(Content::number) ? "row and column" : "column", choices);
  }
  const bool is_likely = may_be_names(rows, columns);
  if (!is_likely && !stands_out_as_scale(row, rows.subspan(1))) return;
  // Numbers alone may be a result of ours, which has to read back.
  if (is_likely && row.count(Content::number) < row.cells.size())
    fail("{} may be a header; {}", row.describe(), choices);
  warnings.push_back(formatted("{} is read as numbers, but may be a header; {}", row.describe(), choices));
}

}  // namespace treefold::cli
