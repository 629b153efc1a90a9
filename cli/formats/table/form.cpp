#include "formats/table/form.hpp"

#include "status.hpp"

namespace treefold::cli {
namespace {

std::string_view advise_on_commas(const Form& form) {
  const bool could_be_decimal = form.dialect.delimiter == ',' && !form.options.delimiter &&
                                form.columns.width <= 2 && form.selection.names.size() < 2;
  return could_be_decimal ? ", or --decimal , if commas are decimal marks" : "";
}

// What a spreadsheet shows for a number that is too wide for its column.
constexpr std::string_view overflow_mark = "###";

bool is_overflow(const SampleCell& cell) {
  return cell.text.starts_with(overflow_mark) && cell.text.find_first_not_of('#') == cell.text.npos;
}

// Whether a comment that has a cell for each column also has values where the rows do.
bool resembles_row(const SampleRow& row, const Form& form) {
  const std::string_view first = row.cells[0].text;
  const std::size_t mark_end = std::min(first.find_first_not_of("#%/"), first.size());
  if (form.columns.width == 1) return is_overflow(row.cells[0]) || spell(first.substr(mark_end)).is_number();
  // Under spaces, the mark of any comment is a cell.
  if (form.dialect.delimiter == blanks && mark_end == first.size() && !is_overflow(row.cells[0]) &&
      form.columns.content(0) != Content::text)
    return false;
  bool has_value = false;
  for (std::size_t column = 1; column < row.cells.size(); ++column) {
    const SampleCell& cell = row.cells[column];
    if (cell.content == Content::number || cell.content == Content::missing || is_overflow(cell)) {
      has_value = true;
    } else if (cell.content == Content::text && form.columns.content(column) != Content::text) {
      return false;
    }
  }
  return has_value || resembles_number(first.substr(mark_end, 1));
}

}  // namespace

std::optional<std::string> Form::check_comment(std::string_view text, std::int64_t line, bool warn) const {
  if (options.comment) return std::nullopt;
  // People put a space after the mark, and labels seldom do.
  const bool spaced = dialect.comment_in(text).value_or("").starts_with(' ');
  const bool labelled = selection.roles[0] != Role::chosen && columns.content(0) != Content::number;
  if (!warn && (spaced || !labelled) && !text.starts_with(overflow_mark)) return std::nullopt;

  const Sample alone =
      take_sample(text.substr(0, text.find('\n') + 1), line, dialect.delimiter, {.comment = ""});
  if (alone.rows.empty() || !alone.rows[0].fits(columns.width)) return std::nullopt;
  const SampleRow& row = alone.rows[0];
  const std::string where = spot(line, 0, row.cells[0].text).describe();
  const bool overflows = is_overflow(row.cells[0]) && dialect.delimiter != blanks;
  if (row.has(Content::number) && (overflows || (labelled && !spaced)))
    fail("{} may start a comment or a row; pass --comment with the mark, or --comment none", where);
  if (!warn || !resembles_row(row, *this)) return std::nullopt;
  return formatted(
      "{} is left out as a comment, as is any line like it, but may start a row; pass --comment with the "
      "mark, or --comment none",
      where);
}

std::optional<std::string> Form::check_line_breaks(const Spot& cell) const {
  const auto breaks = static_cast<std::size_t>(std::ranges::count(cell.text, '\n'));
  const auto delimiters = static_cast<std::size_t>(std::ranges::count(cell.text, dialect.delimiter));
  if (delimiters != breaks * (columns.width - 1) || !holds_number(cell.text, dialect.delimiter))
    return std::nullopt;
  return formatted("{} is read as one cell up to its closing quote on line {}, but may hold rows",
                   cell.describe(), cell.line + breaks);
}

void Form::check_label(const Spot& cell) const {
  if (options.keep_totals || !names_a_total(cell.text)) return;
  fail(
      "{} marks a row of totals, which would count twice; pass --drop-lines {} to leave it out, or "
      "--keep-totals",
      cell.describe(), cell.line);
}

void Form::check_surplus(const Spot& cell) const {
  // In one row alone, an empty cell too many may mean that a delimiter in some text has shifted the numbers.
  if (cell.text.empty() && (columns.trailing_delimiters || selection.count == columns.width)) return;
  fail("{} is past the end of the table, which has {}; mend the row, or pass --drop-lines {}{}",
       cell.describe(), counted(columns.width, "column"), cell.line, advise_on_commas(*this));
}

void Form::fail_text(const Spot& cell) const {
  const std::string where = cell.describe();
  if (cell.text.size() > max_number_bytes && resembles_number(cell.text))
    fail("{} is longer than a number's limit of {} bytes", where, max_number_bytes);
  if (!cell.name.empty() && Cell{cell.text}.contents() == cell.name)
    fail("{} repeats the header; pass --drop-lines {} to leave it out", where, cell.line);
  if (columns.content(cell.column) != Content::text) {
    fail("{} is not a number; mend it, name it with --missing, or pass --drop-lines {}", where, cell.line);
  }
  const std::string numeric = list_numeric(columns);
  if (numeric.empty())
    fail("{} is not a number, and no column holds numbers; see --delimiter and --skip-lines", where);
  fail("{} is not a number; the numbers are in --columns {}", where, numeric);
}

void Form::fail_short(std::int64_t line, std::size_t cells) const {
  fail(
      "line {}, column {}: the row ends before this column, but the table has {}; mend the row, or pass "
      "--drop-lines {}{}",
      line, cells + 1, counted(columns.width, "column"), line, advise_on_commas(*this));
}

}  // namespace treefold::cli
