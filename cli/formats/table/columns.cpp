#include "formats/table/columns.hpp"

#include <span>

namespace treefold::cli {
namespace {

using Rows = std::span<const SampleRow>;

std::ptrdiff_t count_fitting(Rows rows, std::size_t width) {
  return std::ranges::count_if(rows, [&](const SampleRow& row) { return row.fits(width); });
}

// That of most rows, so that a message blames the odd one even if it comes first.
std::size_t usual_width(Rows rows) {
  std::size_t width = rows.front().used;
  for (const SampleRow& row : rows) {
    if (count_fitting(rows, row.used) > count_fitting(rows, width)) width = row.used;
  }
  return std::max<std::size_t>(width, 1);
}

Content usual_content(Rows rows, std::size_t column, std::size_t width) {
  const auto count = [&](Content content) {
    return std::ranges::count_if(rows, [&](const SampleRow& row) {
      return row.fits(width) && column < row.cells.size() && row.cells[column].content == content;
    });
  };
  const std::ptrdiff_t numbers = count(Content::number);
  if (count(Content::text) > numbers) return Content::text;
  if (numbers > 0) return Content::number;
  return count(Content::missing) > 0 ? Content::missing : Content::empty;
}

}  // namespace

std::optional<std::size_t> Columns::first_with_text() const {
  const auto found = std::ranges::find(contents, Content::text);
  return found != contents.end() ? std::optional<std::size_t>(found - contents.begin()) : std::nullopt;
}

std::optional<std::size_t> Columns::find_stray_text(const SampleRow& row, Text kind) const {
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    const SampleCell& cell = row.cells[column];
    if (cell.content != Content::text || content(column) == Content::text) continue;
    if (kind == Text::any || !resembles_number(cell.text)) return column;
  }
  return std::nullopt;
}

Columns measure_columns(const Sample& sample) {
  if (sample.rows.empty()) return {};
  std::size_t body = sample.first_with_number();
  if (body == sample.rows.size()) body = sample.rows.size() > 1 ? 1 : 0;
  const Rows rows = Rows(sample.rows).subspan(body);

  Columns columns = {usual_width(rows)};
  if (body > 0) {
    // A header outweighs the rows if even one of them agrees with it.
    const std::size_t names = sample.rows[body - 1].used;
    const bool differs = names > columns.width || !sample.rows[body - 1].fits(columns.width);
    if (names > 1 && differs && count_fitting(rows, names) > 0) columns.width = names;
  }
  std::size_t sampled = 0;
  std::size_t longer = 0;
  for (const SampleRow& row : rows) {
    sampled = std::max(sampled, row.cells.size());
    longer += row.size > columns.width ? 1 : 0;
  }
  columns.trailing_delimiters = 2 * longer > rows.size();
  for (std::size_t column = 0; column < std::min(sampled, columns.width); ++column)
    columns.contents.push_back(usual_content(rows, column, columns.width));
  return columns;
}

}  // namespace treefold::cli
