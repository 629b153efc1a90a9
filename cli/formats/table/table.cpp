// A sample of the first rows gives the table's form: its delimiter, columns and header, and which columns are
// wanted. Then all rows are read in one pass, and each is held to that form.
#include "formats/table/table.hpp"

#include <utility>

#include "formats/table/delimiter.hpp"
#include "formats/table/rows.hpp"
#include "status.hpp"

namespace treefold::cli {

Array read_table(Lines& lines, const TableOptions& options, const TableUse& use, Warnings& warnings) {
  while (lines.number() < options.skip_lines) {
    if (!lines.next())
      fail("--skip-lines is {}, but the file ends at line {}", options.skip_lines, lines.number());
  }
  const Sample sample = sample_with_delimiter(lines, options, warnings);
  const Columns columns = measure_columns(sample);
  Header header = find_header(sample, columns, options, warnings);
  const std::size_t data_row = header.data_row;
  const Form form = {options, sample.dialect, columns,
                     select_columns(sample, columns, std::move(header), options, warnings)};
  Notation notation(sample, data_row, form.selection, options);

  std::string only_text;
  if (data_row > 0) {
    const SampleRow& above = sample.rows[data_row - 1];
    only_text = formatted(": {} is not one, and no row follows", above.spot(0).describe());
    const std::string_view preamble(lines.ahead().data(), above.text.data() + above.text.size());
    lines.skip(preamble.size(), std::ranges::count(preamble, '\n'));
  }
  Values values(use);
  read_rows(lines, form, notation, values, warnings);
  const auto count = static_cast<std::int64_t>(form.selection.count);
  const std::int64_t rows = static_cast<std::int64_t>(values.size()) / count;
  // Any line of words would pass for a header with no rows.
  if (rows == 0 && options.header != true) fail("the file holds no numbers{}", only_text);
  notation.conclude(warnings);

  const Dims shape = count == 1 && !use.always_two_axes ? Dims{rows} : Dims{rows, count};
  return {values.finish(shape, form.selection.places, warnings), Layout::row_major,
          form.selection.chosen_names()};
}

}  // namespace treefold::cli
