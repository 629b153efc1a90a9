// A delimiter is a candidate if it cuts a number out of most rows. Tabs, semicolons and bars are rare in text
// and never part of a number, so they come first. Commas and spaces are both, and need a closer look.
#include "formats/table/delimiter.hpp"

#include <cctype>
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

bool is_name(const SampleCell& cell) { return cell.content == Content::text && !resembles_number(cell.text); }

// The first row of several cells, if it holds names and most rows below have as many cells.
const SampleRow* find_even_header(const Sample& sample) {
  const auto header = std::ranges::find_if(sample.rows, [](const SampleRow& row) { return row.used > 1; });
  if (header == sample.rows.end() || std::ranges::none_of(header->cells, is_name) ||
      header->cells.size() - header->count(Content::empty) < 2)
    return nullptr;
  const std::span below(header + 1, sample.rows.end());
  const std::size_t even =
      std::ranges::count_if(below, [&](const SampleRow& row) { return row.fits(header->size); });
  return 2 * even >= below.size() && even > 0 ? &*header : nullptr;
}

// A table of one column counts as CSV, so that a stray comma makes a ragged row and not a fraction.
Sample choose_by_numbers(std::string_view text, std::int64_t line, const TableOptions& options) {
  const bool parts_quotes = text.find(",\"") != text.npos || text.find("\",") != text.npos;
  const char fallback = options.decimal == ',' && !parts_quotes ? no_delimiter : ',';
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
  const bool only_names = options.header == true && spaced.sample.rows.size() == 1;
  if (spaced.split > lone && !only_names) return std::move(spaced.sample);
  if (lone == 0) {  // no numbers at all
    for (Trial& trial : trials) {
      if (!trial.sample.rows.empty() && trial.sample.rows.back().size > 1) return std::move(trial.sample);
    }
  }
  return std::move(trials.back().sample);
}

// Whether most rows of numbers also have a cell such as `x,5`, which commas would cut a number out of.
bool hides_numbers(const Sample& sample) {
  const auto hides = [](const SampleCell& cell) {
    return cell.content == Content::text && !cell.quoted && holds_number(cell.text, ',');
  };
  const std::span rows = std::span(sample.rows).subspan(sample.first_with_number());
  return 2 * std::ranges::count_if(
                 rows, [&](const SampleRow& row) { return std::ranges::any_of(row.cells, hides); }) >
         std::ssize(rows);
}

bool has_in_quotes(const Sample& sample, char mark) {
  return std::ranges::any_of(sample.rows, [&](const SampleRow& row) {
    return std::ranges::any_of(row.cells, [&](const SampleCell& cell) {
      return cell.quoted && cell.text.find(mark) != cell.text.npos;
    });
  });
}

// The text of a CSV may hold lists such as `1;2;5`. Its header or its quotes tell.
Sample weigh_against_commas(Sample chosen, Sample by_commas, Warnings& warnings) {
  const char rival = chosen.dialect.delimiter;
  const SampleRow* header = find_even_header(by_commas);
  const SampleRow& first = chosen.rows[chosen.first_with_number()];
  const bool commas_have_header =
      header != nullptr && header->line < first.line && !header->has(Content::number);
  const bool rival_has_header = Trial(chosen).header_fits;
  if (!rival_has_header && (commas_have_header || has_in_quotes(by_commas, rival))) return by_commas;
  if (commas_have_header || !rival_has_header) {
    const std::string mark = rival == '\t' ? "tab" : std::string{'\'', rival, '\''};
    warnings.push_back(formatted("{} is cut at each {}, but commas may part its cells; pass --delimiter",
                                 first.describe(), mark));
  }
  return chosen;
}

// Spaces and commas also cut numbers out of `1 200,5`, so a header that agrees with its rows outweighs them.
Sample choose(std::string_view text, std::int64_t line, const TableOptions& options, Warnings& warnings) {
  Sample chosen = choose_by_numbers(text, line, options);
  const char rival = chosen.dialect.delimiter;
  if (rival == no_delimiter) return chosen;
  if (rival != blanks && rival != ',') {
    if (!hides_numbers(chosen)) return chosen;
    return weigh_against_commas(std::move(chosen), take_sample(text, line, ',', options), warnings);
  }
  for (const char delimiter : {'\t', ';', '|'}) {
    if (text.find(delimiter) == text.npos) continue;
    Sample sample = take_sample(text, line, delimiter, options);
    const SampleRow* header = find_even_header(sample);
    if (header == nullptr) continue;
    if (header->text.find(rival) == text.npos || (rival == blanks && delimiter == '\t')) return sample;
  }
  return chosen;
}

std::string_view line_of(const SampleRow& row) { return row.text.substr(0, row.text.size() - 1); }

bool has_leading_zero(const SampleCell& cell) {
  return cell.text.size() > 1 && cell.text[0] == '0' && cell.text[1] >= '0' && cell.text[1] <= '9';
}

bool has_zero_after_cut(const SampleRow& row) {
  return std::any_of(row.cells.begin() + 1, row.cells.end(), has_leading_zero);
}

// As in `Mass (g, net)`.
bool is_cut_in_brackets(std::string_view names, char delimiter) {
  int depth = 0;
  bool cut = false;
  for (const char letter : names) {
    if (letter == '"') return false;  // whoever quotes names has quoted this one
    if (letter == '(' || letter == '[' || letter == '{') ++depth;
    if (depth > 0 && (letter == ')' || letter == ']' || letter == '}')) {
      if (cut) return true;
      --depth;
    }
    cut |= depth > 0 && letter == delimiter;
  }
  return false;
}

// As `Net amount` and `Mass, g` may be, but not `x y` or `run_id loss`. A byte past ASCII counts as a letter.
bool may_be_phrase(std::string_view names) {
  if (names.find_first_of("_\"") != names.npos) return false;
  const auto is_letter = [](unsigned char byte) { return byte > 127 || std::isalpha(byte) != 0; };
  constexpr int shortest_word = 3;
  return !std::ranges::search_n(names, shortest_word, true, {}, is_letter).empty();
}

// Whoever asks for a second column knows that there is one.
bool asks_for_several(const TableOptions& options) {
  return std::ranges::any_of(options.columns, [](const std::string& list) {
    const auto range = parse_range(std::string_view(list).substr(list.starts_with('#') ? 1 : 0));
    return !range || range->first > 1 || (range->last > 1 && range->last != Range::open_end);
  });
}

// Rows such as `1 200` are two cells or one number, and so is each part of a row between tabs.
void check_spaces(const Sample& sample, const TableOptions& options, Warnings& warnings) {
  const std::size_t body = sample.first_with_number();
  const SampleRow* split = nullptr;
  const SampleRow* with_zero = nullptr;
  bool has_commas = false;
  bool has_tabs = false;
  for (const SampleRow& row : std::span(sample.rows).subspan(body)) {
    for (std::string_view rest = row.text; !rest.empty();) {
      const std::size_t end = rest.find_first_of("\t\n");
      const std::string_view part = trimmed(rest.substr(0, end));
      const Spelling number = spell(part, Spaces::part_thousands);
      if (number.kind == Spelling::Kind::text) return;
      if (split == nullptr && part.find(' ') != part.npos) split = &row;
      if (with_zero == nullptr && part.find(" 0") != part.npos && has_zero_after_cut(row)) with_zero = &row;
      has_commas |= number.decimal == ',';
      has_tabs |= rest[end] == '\t';
      rest.remove_prefix(end + 1);
    }
  }
  if (split == nullptr) return;
  const std::string_view names = body > 0 ? sample.rows[body - 1].text : sample.rows[0].comment_above;
  const bool named = body > 0 ? sample.rows[body - 1].size == split->size : !names.empty();
  const std::string choices =
      formatted("--delimiter space for columns, or --delimiter {} --decimal {} if spaces part thousands",
                has_tabs ? "tab" : "none", has_commas ? ',' : '.');
  if (with_zero != nullptr)
    fail("{} may hold a number with a space in it; pass {}", with_zero->describe(), choices);
  const bool is_settled = !has_tabs && asks_for_several(options);
  if (is_settled && !named) return;
  if (named && !has_commas && !is_cut_in_brackets(names, ' ') && (is_settled || !may_be_phrase(names)))
    return;
  warnings.push_back(formatted("{} is read as {} columns, but may hold fewer numbers; pass {}",
                               split->describe(), split->size, choices));
}

// Rows such as `1,5` and `1,234` are two cells or one number. True if a header says that they are one.
bool commas_are_in_numbers(const Sample& sample, const TableOptions& options, Warnings& warnings) {
  const std::size_t body = sample.first_with_number();
  const std::span rows = std::span(sample.rows).subspan(body);
  const auto is_split = [](const SampleRow& row) { return row.size > 1; };
  const auto could_be_one = [](const SampleRow& row) {
    const std::string_view line = line_of(row);
    const std::size_t unit = line.find_last_of("0123456789,") + 1;  // as in `12,50 kg`
    return spell(line).kind != Spelling::Kind::text || spell(line.substr(0, unit)).is_number();
  };
  const auto split = std::ranges::find_if(rows, is_split);
  if (split == rows.end() || !std::ranges::all_of(rows, could_be_one)) return false;

  const bool in_thousands = options.decimal == '.' || std::ranges::any_of(rows, [](const SampleRow& row) {
                              const Spelling number = spell(line_of(row));
                              return number.grouped && number.decimal == '.';
                            });
  const auto with_zero = std::ranges::find_if(rows, has_zero_after_cut);
  const std::string_view names = body > 0 ? sample.rows[body - 1].text : rows[0].comment_above;
  const bool is_one_name = is_cut_in_brackets(names, ',');
  if (body > 0 && (sample.rows[body - 1].size == 1 || is_one_name)) {
    if (2 * count_lone_numbers(sample) >= rows.size()) return false;
    warnings.push_back(
        formatted("{} is read as one number, since line {} has one name; {} confirms "
                  "that, and --delimiter , makes it {} columns",
                  split->describe(), sample.rows[body - 1].line,
                  in_thousands ? "--delimiter none" : "--decimal ,", split->size));
    return true;
  }
  if (!std::ranges::all_of(rows, is_split)) return false;
  const std::string_view choices =
      in_thousands ? "--delimiter , for columns, or --delimiter none --decimal . for thousands"
                   : "--delimiter , for columns, --decimal , for a decimal comma, or --delimiter none "
                     "--decimal . for thousands";
  // numpy.savetxt writes names in a comment.
  const bool named =
      (body > 0 && sample.rows[body - 1].used > 1) || rows[0].comment_above.find(',') != names.npos;
  if (named) {
    // Months and minutes have leading zeros too, so the names must also read as a phrase.
    const bool is_phrase = names.find(", ") != names.npos &&
                           (with_zero != rows.end() || (may_be_phrase(names) && !asks_for_several(options)));
    if (!is_one_name && !is_phrase) return false;
  } else if (asks_for_several(options)) {
    return false;
  } else if (with_zero != rows.end()) {
    fail("{} may be one number or several; pass {}", with_zero->describe(), choices);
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
  Sample sample = choose(text, line, options, warnings);
  if (sample.dialect.delimiter == blanks) check_spaces(sample, options, warnings);
  if (sample.dialect.delimiter == ',' && commas_are_in_numbers(sample, options, warnings))
    return take_sample(text, line, no_delimiter, options);
  return sample;
}

}  // namespace treefold::cli
