#include "formats/table/sample.hpp"

#include <utility>

#include "formatted.hpp"

namespace treefold::cli {
namespace {

// Larger samples would judge no better, and be felt in the time for a small or a very wide table.
constexpr std::size_t usual_bytes = 1 << 16;
constexpr std::size_t max_rows = 200;
constexpr std::size_t max_cells = 1024;
// However long they are: a title, a header and some numbers.
constexpr int min_lines = 4;

Content content_of(const Spelling& spelling) {
  if (spelling.is_number()) return Content::number;
  if (spelling.kind == Spelling::Kind::text) return Content::text;
  return spelling.kind == Spelling::Kind::empty ? Content::empty : Content::missing;
}

// False at a quote that is not closed. No remark starts before column `width`.
bool cut_row(std::string_view& text, std::int64_t& line, SampleRow& row, const Dialect& dialect,
             const TableOptions& options, std::size_t width = 0) {
  const char* start = text.data();
  row.line = line++;
  while (const auto cell = cut_cell(text, dialect, row.size + 1 >= width)) {
    line += cell->line_breaks;
    if (row.size++ < max_cells)
      row.cells.push_back({*cell, content_of(spell_cell(cell->text, dialect.delimiter, options))});
    if (!cell->text.empty()) row.used = row.size;
    row.text = {start, text.data()};
    if (cell->last) return true;
  }
  return false;
}

// Only the other rows can tell that `12 #4 Main St,5` is two cells, and not a number with a remark.
void undo_early_remarks(Sample& sample, const TableOptions& options) {
  const auto has_remark = [](const SampleRow& row) { return row.cells.back().has_remark; };
  if (std::ranges::none_of(sample.rows, has_remark)) return;
  const auto count_as_wide = [&](std::size_t width) {
    return std::ranges::count_if(sample.rows,
                                 [&](const SampleRow& row) { return !has_remark(row) && row.fits(width); });
  };
  std::size_t width = 0;
  for (const SampleRow& row : sample.rows) {
    if (!has_remark(row) && count_as_wide(row.used) >= count_as_wide(width)) width = row.used;
  }
  for (SampleRow& row : sample.rows) {
    if (!has_remark(row) || row.size >= width) continue;
    SampleRow whole = {.text = row.text, .comment_above = row.comment_above, .after_gap = row.after_gap};
    std::string_view text = row.text;
    std::int64_t line = row.line;
    if (cut_row(text, line, whole, sample.dialect, options, width) && whole.fits(width))
      row = std::move(whole);
  }
}

}  // namespace

std::string SampleRow::describe() const {
  return formatted("line {}: '{}'", line, printable(text.substr(0, text.size() - 1)));
}

std::size_t Sample::first_with_number() const {
  return std::ranges::find_if(rows, [](const SampleRow& row) { return row.has(Content::number); }) -
         rows.begin();
}

std::string_view sample_text(Lines& lines, const TableOptions& options) {
  const Dialect dialect = {blanks, options.comment};
  std::size_t seen = 0;
  for (int found = 0; found < min_lines && seen < 2 * max_line_bytes;) {
    std::string_view rest = lines.ahead(seen + 1).substr(seen);
    if (rest.empty()) break;
    if (!dialect.is_blank(rest) && !dialect.comment_in(rest)) ++found;
    seen += cut_line(rest).size() + 1;
  }
  return lines.ahead(seen + usual_bytes);
}

Sample take_sample(std::string_view text, std::int64_t line, char delimiter, const TableOptions& options) {
  Sample sample = {{delimiter, options.comment}, {}};
  SampleRow row;
  while (!text.empty() && sample.rows.size() < max_rows) {
    const bool dropped = options.next_dropped(line) == line;
    const auto comment = sample.dialect.comment_in(text);
    if (dropped || comment || sample.dialect.is_blank(text)) {
      if (comment && !dropped) row.comment_above = *comment;
      row.after_gap |= !dropped;
      cut_line(text);
      ++line;
    } else if (cut_row(text, line, row, sample.dialect, options)) {
      sample.rows.push_back(std::exchange(row, {}));
    } else {
      break;
    }
  }
  undo_early_remarks(sample, options);
  return sample;
}

Spelling spell_cell(std::string_view text, char delimiter, const TableOptions& options) {
  if (std::ranges::find(options.missing, text) != options.missing.end()) return {Spelling::Kind::missing};
  // Elsewhere a space between digits is more likely a delimiter out of place.
  const bool grouping = delimiter == ';' || options.decimal;
  return spell(text, grouping ? Spaces::part_thousands : Spaces::part_numbers);
}

}  // namespace treefold::cli
