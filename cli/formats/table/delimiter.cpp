// A delimiter is a candidate if it cuts a number out of most rows. Tabs, semicolons and bars are rare in text
// and never part of a number, so they come first. Commas and spaces are both, and need a closer look.
#include "formats/table/delimiter.hpp"

#include <span>
#include <utility>

#include "status.hpp"

namespace treefold::cli {
namespace {

std::optional<char> take_excel_line(Lines& lines) {
  std::string_view text = lines.ahead();
  if (!text.starts_with("sep=")) return std::nullopt;
  const std::string_view marks = cut_line(text).substr(4);
  if (marks.empty() || marks.find_first_not_of(marks[0]) != marks.npos) return std::nullopt;
  const auto delimiter = parse_delimiter(marks.substr(0, 1));
  if (delimiter) lines.next();
  return delimiter;
}

struct Trial {
  Sample sample;
  std::size_t split = 0;      // rows of several cells, with a number among them
  std::size_t with_text = 0;  // of those
  bool header_fits = false;

  explicit Trial(Sample taken) : sample(std::move(taken)) {
    for (const SampleRow& row : sample.rows) {
      if (row.size < 2 || !row.has(Content::number)) continue;
      ++split;
      with_text += row.has(Content::text) ? 1 : 0;
    }
    const std::size_t body = sample.first_with_number();
    header_fits =
        body > 0 && body < sample.rows.size() && sample.rows[body - 1].size == sample.rows[body].size;
  }
};

// As for `1,5 2,5`, and for tabs mixed with spaces.
bool blanks_suit_better(const Trial& spaced, const Trial& other) {
  if (spaced.split < other.split) return false;
  if (2 * other.with_text > other.split && 2 * spaced.with_text < spaced.split) return true;
  return other.sample.dialect.delimiter == ',' && other.with_text > 0 && spaced.header_fits &&
         !other.header_fits;
}

std::size_t count_lone_numbers(const Sample& sample) {
  return std::ranges::count_if(
      sample.rows, [](const SampleRow& row) { return row.size == 1 && row.has(Content::number); });
}

// A table of one column counts as CSV, so that a stray comma makes a ragged row and not a fraction.
Sample choose(std::string_view text, std::int64_t line, const TableOptions& options) {
  const char fallback = options.decimal == ',' && text.find("\",\"") == text.npos ? no_delimiter : ',';
  std::vector<Trial> trials;
  for (const char delimiter : {'\t', ';', '|'}) {
    if (text.find(delimiter) != text.npos) trials.emplace_back(take_sample(text, line, delimiter, options));
  }
  trials.emplace_back(take_sample(text, line, fallback, options));
  Trial spaced(text.find(' ') != text.npos ? take_sample(text, line, blanks, options) : Sample{});

  const std::size_t lone = count_lone_numbers(trials.back().sample);
  std::size_t most = spaced.split;
  for (const Trial& trial : trials) most = std::max(most, trial.split);
  for (Trial& trial : trials) {
    if (trial.split < std::max<std::size_t>(lone, 1) || 2 * trial.split < most) continue;
    return std::move(blanks_suit_better(spaced, trial) ? spaced.sample : trial.sample);
  }
  if (spaced.split > lone) return std::move(spaced.sample);
  if (lone == 0) {  // no numbers at all
    for (Trial& trial : trials) {
      if (!trial.sample.rows.empty() && trial.sample.rows.back().size > 1) return std::move(trial.sample);
    }
  }
  return std::move(trials.back().sample);
}

std::string_view line_of(const SampleRow& row) { return row.text.substr(0, row.text.size() - 1); }

bool has_leading_zero(const SampleCell& cell) {
  return cell.text.size() > 1 && cell.text[0] == '0' && cell.text[1] != '.';
}

// Rows such as `1,5` and `1,234` are two cells or one number. True if a header says that they are one.
bool commas_are_in_numbers(const Sample& sample, const TableOptions& options, Warnings& warnings) {
  const std::size_t body = sample.first_with_number();
  const std::span rows = std::span(sample.rows).subspan(body);
  const auto is_split = [](const SampleRow& row) { return row.size > 1; };
  const auto could_be_one = [](const SampleRow& row) {
    return spell(line_of(row)).kind != Spelling::Kind::text;
  };
  const auto split = std::ranges::find_if(rows, is_split);
  if (split == rows.end() || !std::ranges::all_of(rows, could_be_one)) return false;

  if (body > 0 && sample.rows[body - 1].used > 1) return false;
  if (rows[0].comment_above.find(',') != std::string_view::npos) return false;  // names, from numpy.savetxt
  if (body > 0 && sample.rows[body - 1].size == 1) {
    if (2 * count_lone_numbers(sample) >= rows.size()) return false;
    warnings.push_back(
        formatted("{} is read as one number, since line {} has one name; --decimal , confirms "
                  "that, and --delimiter , makes it two",
                  split->describe(), sample.rows[body - 1].line));
    return true;
  }
  if (!std::ranges::all_of(rows, is_split) || !options.columns.empty()) return false;
  constexpr std::string_view choices =
      "--delimiter , for columns, --decimal , for a decimal comma, or --delimiter none --decimal . for "
      "thousands";
  for (const SampleRow& row : rows) {
    if (std::any_of(row.cells.begin() + 1, row.cells.end(), has_leading_zero))
      fail("{} may be one number or several; pass {}", row.describe(), choices);
  }
  warnings.push_back(formatted("{} is read as {} columns, but may be one number; pass {}", split->describe(),
                               split->size, choices));
  return false;
}

}  // namespace

Sample sample_with_delimiter(Lines& lines, const TableOptions& options, Warnings& warnings) {
  const std::optional<char> stated = take_excel_line(lines);
  const std::string_view text = sample_text(lines, options);
  const std::int64_t line = lines.number() + 1;
  if (const auto given = options.delimiter ? options.delimiter : stated)
    return take_sample(text, line, *given, options);
  Sample sample = choose(text, line, options);
  if (sample.dialect.delimiter == ',' && commas_are_in_numbers(sample, options, warnings))
    return take_sample(text, line, no_delimiter, options);
  return sample;
}

}  // namespace treefold::cli
