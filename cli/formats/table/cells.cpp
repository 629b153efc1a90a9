#include "formats/table/cells.hpp"

#include <algorithm>
#include <array>

#include "formats/table/spelling.hpp"
#include "formatted.hpp"
#include "io/encoding.hpp"

namespace treefold::cli {
namespace {

constexpr auto usual_comment_marks = std::to_array<std::string_view>({"#", "%", "//"});
// A spreadsheet's failed cells start as comments do.
constexpr auto error_values = std::to_array<std::string_view>(
    {"#N/A", "#NA", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#NAME?", "#NV",
     "#N/D", "#N/B", "#I/T", "#\u041d/\u0414"});

bool starts_with_error_value(std::string_view text) {
  return std::ranges::any_of(error_values, [&](std::string_view error) {
    if (!text.starts_with(error)) return false;
    const char next = text[error.size()];
    return next < 'A' || next > 'Z';
  });
}

std::size_t skip_padding(std::string_view text, std::size_t at, const Dialect& dialect) {
  while (pads(text[at], dialect.delimiter)) ++at;
  return at;
}

// Each language has its own words, but the shape is the same: a whole cell such as #WERT! or #NOM?.
bool has_shape_of_error(std::string_view text, const Dialect& dialect) {
  if (text[0] != '#') return false;
  const auto in_word = [](unsigned char letter) {
    return (letter >= 'A' && letter <= 'Z') || letter >= 0x80 || letter == '/' || letter == '0' ||
           letter == '.' || letter == '_';
  };
  std::size_t end = 1;
  while (in_word(text[end])) ++end;
  if (end == 1 || (text[end] != '!' && text[end] != '?')) return false;
  const char next = text[dialect.delimiter == blanks ? end + 1 : skip_padding(text, end + 1, dialect)];
  return next == dialect.delimiter || next == '\n' || next == '\t';
}

// A comment may also follow a row, but only after a space, and only with # or the mark that was given.
bool starts_remark(std::string_view text, const Dialect& dialect) {
  return (dialect.comment || text.starts_with('#')) && dialect.comment_in(text);
}

// Where unquoted text ends.
std::size_t find_end(std::string_view text, std::size_t at, char delimiter) {
  const char other = delimiter == blanks ? '\t' : delimiter;
  while (text[at] != delimiter && text[at] != '\n' && text[at] != other) ++at;
  return at;
}

std::size_t find_closing_quote(std::string_view text, std::size_t opening) {
  std::size_t quote = text.find('"', opening + 1);
  while (quote != text.npos && text[quote + 1] == '"') quote = text.find('"', quote + 2);
  return quote;
}

// Where the comment starts in a cell such as `1.5 # checked`. Text may hold a mark of its own.
std::size_t find_remark(std::string_view text, std::size_t end, const Dialect& dialect) {
  if (text[0] > '9') return text.npos;
  const std::size_t space = text.substr(0, end).find_first_of(" \t");
  if (space == text.npos) return text.npos;
  const std::size_t mark = skip_padding(text, space, dialect);
  const bool found = starts_remark(text.substr(mark), dialect) && spell(text.substr(0, space)).is_number();
  return found ? mark : text.npos;
}

// Takes off all up to the next cell, and returns whether that is in another row.
bool leave_cell(std::string_view& text, std::size_t end, const Dialect& dialect) {
  const bool by_blanks = dialect.delimiter == blanks;
  if (by_blanks) {
    end = skip_padding(text, end, dialect);
    if (starts_remark(text.substr(end), dialect)) end = text.find('\n', end);
  }
  const bool last = text[end] == '\n';
  text.remove_prefix(last || !by_blanks ? end + 1 : end);
  return last;
}

}  // namespace

std::optional<std::string_view> Dialect::comment_in(std::string_view text) const {
  text.remove_prefix(skip_padding(text, 0, *this));
  const auto after = [&](std::string_view mark) -> std::optional<std::string_view> {
    if (mark.empty() || text[0] != mark[0] || !text.starts_with(mark) || starts_with_error_value(text))
      return std::nullopt;
    return text.substr(mark.size(), text.find('\n') + 1 - mark.size());
  };
  if (comment) return after(*comment);
  if (has_shape_of_error(text, *this)) return std::nullopt;
  for (const std::string_view mark : usual_comment_marks) {
    if (const auto rest = after(mark)) return rest;
  }
  return std::nullopt;
}

bool Dialect::is_blank(std::string_view text) const {
  for (std::size_t at = 0; text[at] != '\n';) {
    // Alone on a line, "" is how a table of one column says that a cell is missing.
    const bool empty_quotes = text[at] == '"' && text[at + 1] == '"' && (at > 0 || text[2] != '\n');
    const std::size_t length = text[at] == delimiter ? 1 : empty_quotes ? 2 : space_length(text.substr(at));
    if (length == 0) return false;
    at += length;
  }
  return true;
}

std::string Cell::contents() const {
  const std::string decoded = as_utf8(text);
  const std::string_view inner = trimmed(decoded);
  std::string result;
  for (std::size_t at = 0; at < inner.size(); at += quoted && inner[at] == '"' ? 2 : 1)
    result += inner[at] == '\n' ? ' ' : inner[at];
  return result;
}

std::optional<Cell> cut_cell(std::string_view& text, const Dialect& dialect, bool may_be_last) {
  std::string_view rest = text.substr(skip_padding(text, 0, dialect));
  Cell cell;
  std::size_t end = 0;
  if (rest[0] == '"') {
    const std::size_t closing = find_closing_quote(rest, 0);
    if (closing == rest.npos) return std::nullopt;
    cell.text = rest.substr(1, closing - 1);
    cell.line_breaks = std::ranges::count(cell.text, '\n');
    end = find_end(rest, closing + 1, dialect.delimiter);
    cell.quoted = skip_padding(rest, closing + 1, dialect) >= end;
    // `"Big" nails` is text, but a quote that ends so on a later line has swallowed rows.
    if (!cell.quoted && cell.line_breaks > 0) return std::nullopt;
  } else {
    end = find_end(rest, 0, dialect.delimiter);
  }
  if (!cell.quoted) {
    const std::size_t remark = may_be_last ? find_remark(rest, end, dialect) : rest.npos;
    cell.has_remark = remark != rest.npos;
    cell.text = rest.substr(0, std::min(end, remark));
    while (!cell.text.empty() && pads(cell.text.back(), dialect.delimiter)) cell.text.remove_suffix(1);
    if (cell.has_remark) end = rest.find('\n', remark);
  }
  cell.last = leave_cell(rest, end, dialect);
  text = rest;
  return cell;
}

std::string_view cut_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(line.size() + 1);
  return line;
}

std::string Spot::describe() const {
  return formatted("line {}, column {}{}: '{}'", line, column + 1,
                   name.empty() ? "" : formatted(" ({})", printable(name)), printable(text));
}

}  // namespace treefold::cli
