#include "formats/table/form.hpp"

#include "status.hpp"

namespace treefold::cli {
namespace {

std::string_view advise_on_commas(const Form& form) {
  const bool could_be_decimal = form.dialect.delimiter == ',' && !form.options.delimiter &&
                                form.columns.width <= 2 && form.selection.names.size() < 2;
  return could_be_decimal ? ", or --decimal , if commas are decimal marks" : "";
}

}  // namespace

void Form::check_comment(std::string_view text, std::int64_t line) const {
  if (options.comment || selection.roles[0] == Role::chosen || columns.content(0) == Content::number) return;
  // People put a space after the mark, and labels do not.
  if (const auto remark = dialect.comment_in(text); !remark || remark->starts_with(' ')) return;
  const Sample alone =
      take_sample(text.substr(0, text.find('\n') + 1), line, dialect.delimiter, {.comment = ""});
  if (alone.rows.empty() || !alone.rows[0].fits(columns.width) || !alone.rows[0].has(Content::number)) return;
  fail("{} may start a comment or a row; pass --comment with the mark, or --comment none",
       spot(line, 0, alone.rows[0].cells[0].text).describe());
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
