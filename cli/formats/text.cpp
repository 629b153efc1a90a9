#include "formats/text.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <string>

#include "formats/numbers.hpp"
#include "formats/table/spelling.hpp"

namespace treefold::cli {
namespace {

constexpr std::size_t chunk_bytes = 1 << 16;

// How many of the last axes come to their end with element number `count`, the first axis aside.
std::size_t axes_ended(const Dims& shape, std::int64_t count) {
  std::size_t ended = 0;
  for (int axis = shape.size() - 1; axis > 0 && count % shape[axis] == 0; --axis) {
    count /= shape[axis];
    ++ended;
  }
  return ended;
}

// Guards that are already there count, so that taking one off restores any name.
bool is_formula(std::string_view name) {
  const std::size_t start = name.find_first_not_of('\'');
  return start != name.npos && std::string_view("=+-@\t\r").find(name[start]) != name.npos;
}

// Whether every reader would take it for one cell of text.
bool is_plain_name(const std::string& name) {
  if (name.empty() || name.find_first_of(",;|\"#\t\r\n") != name.npos || name.starts_with("sep="))
    return false;
  const auto first = static_cast<unsigned char>(name[0]);
  return (std::isalpha(first) != 0 || first >= 0x80) && spell(name).kind == Spelling::Kind::text &&
         !resembles_number(name);
}

// Quotes go round all names or none, which is what tells a header of numbers from a row.
std::string header_of(const ColumnNames& names, char delimiter) {
  const std::string_view quote = std::ranges::all_of(names, is_plain_name) ? "" : "\"";
  std::string text;
  for (const std::string& name : names) {
    text.append(quote).append(is_formula(name) ? "'" : "");
    for (const char letter : name) text.append(letter == '"' ? 2 : 1, letter);
    text.append(quote) += delimiter;
  }
  text.back() = '\n';
  return text;
}

bool has_header(const TextArray& array) {
  const auto names = static_cast<std::int64_t>(array.columns.size());
  const int axes = array.shape.size();
  if (array.style.delimiter == ' ' || names == 0) return false;
  return (names == 1 && axes < 2) || (axes > 0 && array.shape[axes - 1] == names);
}

}  // namespace

std::string without_formula_guard(std::string name) {
  if (name.starts_with('\'') && is_formula(name)) name.erase(0, 1);
  return name;
}

void write_text(const TextArray& array, std::int64_t first, std::string_view elements, const Sink& sink) {
  const bool named = has_header(array);
  if (named && first == 0) sink(header_of(array.columns, array.style.delimiter));
  const bool is_row = named && array.columns.size() > 1 && array.shape.size() == 1;
  const Dims shape = is_row ? Dims{1, array.shape[0]} : array.shape;
  const std::int64_t total = element_count(shape);
  const std::int64_t end = first + static_cast<std::int64_t>(elements.size() / size_of(array.type));
  const char* element = elements.data();
  std::string text;
  for (std::int64_t count = first + 1; count <= end; ++count, element += size_of(array.type)) {
    append_number(text, array.type, element);
    const std::size_t line_breaks = shape.size() < 2 || count == total ? 1 : axes_ended(shape, count);
    if (line_breaks == 0) text += array.style.delimiter;
    text.append(line_breaks, '\n');
    if (text.size() >= chunk_bytes || count == end) {
      sink(text);
      text.clear();
    }
  }
}

}  // namespace treefold::cli
