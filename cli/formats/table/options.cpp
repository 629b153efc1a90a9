#include "formats/table/options.hpp"

#include <algorithm>
#include <cctype>

#include "formats/numbers.hpp"
#include "status.hpp"

namespace treefold::cli {

std::optional<Range> parse_range(std::string_view text) {
  if (text.find_first_not_of("0123456789-") != text.npos) return std::nullopt;
  const std::size_t dash = text.find('-');
  const auto first = parse_as<std::int64_t>(text.substr(0, dash));
  if (!first) return std::nullopt;
  if (dash == text.npos) return Range{*first, *first};
  if (dash + 1 == text.size()) return Range{*first, Range::open_end};
  const auto last = parse_as<std::int64_t>(text.substr(dash + 1));
  return last ? std::optional(Range{*first, *last}) : std::nullopt;
}

std::optional<char> parse_delimiter(std::string_view text) {
  if (text == "comma") return ',';
  if (text == "semicolon") return ';';
  if (text == "tab" || text == "\t" || text == "\\t") return '\t';
  if (text == "space" || text == " ") return blanks;
  if (text == "none") return no_delimiter;
  const bool is_mark = text.size() == 1 && std::ispunct(static_cast<unsigned char>(text[0])) != 0;
  if (is_mark && text.find_first_of("\".+-#") == text.npos) return text[0];
  return std::nullopt;
}

void TableOptions::add_drop_lines(std::string_view list) {
  for (std::size_t start = 0, end = 0; end != list.npos; start = end + 1) {
    end = list.find(',', start);
    const auto range = parse_range(list.substr(start, end - start));
    if (!range || range->first < 1 || range->last < range->first)
      fail("--drop-lines: '{}' is not a list of lines, such as 2 or 2,10-12,40-", printable(list));
    drop_lines.push_back(*range);
  }
}

void TableOptions::set_delimiter(std::string_view text) {
  delimiter = parse_delimiter(text);
  if (!delimiter) {
    fail("--delimiter: '{}' cannot part cells; use tab, space, none, or one mark such as , ; or |",
         printable(text));
  }
}

void TableOptions::set_decimal(std::string_view text) {
  if (text != "." && text != "," && text != "point" && text != "comma")
    fail("--decimal: '{}' is neither . nor ,", printable(text));
  decimal = text == "." || text == "point" ? '.' : ',';
}

void TableOptions::set_comment(std::string_view text) {
  if (text.find_first_of(" \t\r\n") != text.npos) fail("--comment: '{}' has a space in it", printable(text));
  comment = text == "none" ? "" : text;
}

void TableOptions::set_encoding(std::string_view text) {
  // iconv would take none for the locale's, and //IGNORE for leave to drop bytes.
  if (text.empty() || text.find('/') != text.npos)
    fail("--encoding: '{}' is not an encoding", printable(text));
  encoding = text;
}

void TableOptions::set_skip_lines(std::string_view text) {
  skip_lines = parse_as<std::int64_t>(text).value_or(-1);
  if (skip_lines < 0) fail("--skip-lines: '{}' is not a number of lines", printable(text));
}

std::optional<std::string_view> TableOptions::first_given() const {
  if (!columns.empty()) return "--columns";
  if (delimiter) return "--delimiter";
  if (decimal) return "--decimal";
  if (header) return *header ? "--header" : "--no-header";
  if (comment) return "--comment";
  if (encoding) return "--encoding";
  if (!missing.empty()) return "--missing";
  if (skip_lines > 0) return "--skip-lines";
  if (!drop_lines.empty()) return "--drop-lines";
  if (keep_totals) return "--keep-totals";
  return std::nullopt;
}

std::int64_t TableOptions::next_dropped(std::int64_t line) const {
  std::int64_t next = Range::open_end;
  for (const auto [first, last] : drop_lines) {
    if (line <= last) next = std::min(next, std::max(first, line));
  }
  return next;
}

}  // namespace treefold::cli
