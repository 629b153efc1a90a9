#include "formats/matrix_market_header.hpp"

#include <algorithm>
#include <initializer_list>
#include <limits>
#include <string>
#include <utility>

#include "formats/fields.hpp"
#include "sparse.hpp"

namespace treefold::cli {
namespace {

constexpr std::string_view usual_banner = "%%MatrixMarket matrix coordinate real general";
constexpr std::size_t max_entry_line_bytes = 1 << 20;

// Takes a comment, and leaves its words in `fields`. Some collections give the banner only one % sign.
bool is_banner(std::string_view text, Fields& fields) {
  fields.split(text.substr(std::min(text.find_first_not_of("% \t"), text.size())));
  if (fields.size() == 0 || lower_case(fields[0]) != "matrixmarket") return false;
  // A comment may start with that word too.
  return text.find("%%") != text.npos || (fields.size() > 1 && lower_case(fields[1]) == "matrix");
}

// Leaves the banner's words in `fields`. Blank lines and comments may come first.
void find_banner(Lines& lines, Fields& fields) {
  while (const auto text = lines.next()) {
    fields.split(*text);
    if (fields.size() > 0) {
      fail_at(lines.number(), "expected a banner such as '{}', but found '{}'", usual_banner,
              printable(*text));
    }
    if (is_banner(*text, fields)) return;
  }
  fail("the file has no banner such as '{}'", usual_banner);
}

template <class T>
T choose(const Fields& fields, std::size_t index, std::string_view what,
         std::initializer_list<std::pair<std::string_view, T>> choices) {
  std::string words;
  for (const auto& [word, meaning] : choices) {
    if (lower_case(fields[index]) == word) return meaning;
    words.append(words.empty() ? "" : ", ").append(word);
  }
  fail_at(fields.line(), "the {} is '{}', which is none of: {}", what, printable(fields[index]), words);
}

MatrixMarketHeader parse_banner(const Fields& fields) {
  fields.expect(5, "%%MatrixMarket, matrix, format, field, symmetry");
  if (lower_case(fields[1]) != "matrix") {
    fail_at(fields.line(), "the object is '{}', but must be matrix; a vector is an n x 1 matrix",
            printable(fields[1]));
  }
  const MatrixMarketHeader header = {
      choose<Format>(fields, 2, "format", {{"coordinate", Format::coordinate}, {"array", Format::array}}),
      choose<Field>(fields, 3, "field",
                    {{"real", Field::real},
                     {"double", Field::real},
                     {"integer", Field::integer},
                     {"unsigned-integer", Field::unsigned_integer},  // SciPy writes it
                     {"complex", Field::complex},
                     {"pattern", Field::pattern}}),
      choose<Symmetry>(fields, 4, "symmetry",
                       {{"general", Symmetry::general},
                        {"symmetric", Symmetry::symmetric},
                        {"skew-symmetric", Symmetry::skew},
                        {"hermitian", Symmetry::hermitian}})};
  if (header.format == Format::array && header.field == Field::pattern)
    fail_at(fields.line(), "a pattern needs the coordinate format, not array");
  return header;
}

std::int64_t entries_of_array(const MatrixMarketHeader& header) {
  if (header.symmetry == Symmetry::general) return header.rows * header.columns;
  return header.rows * (header.symmetry == Symmetry::skew ? header.rows - 1 : header.rows + 1) / 2;
}

void parse_size(const Fields& fields, MatrixMarketHeader& header) {
  const bool is_array = header.format == Format::array;
  fields.expect(is_array ? 2 : 3, is_array ? "rows, columns" : "rows, columns, entries");
  header.size_line = fields.line();
  header.rows = fields.whole(0, "the number of rows", 0, max_sparse_extent);
  header.columns = fields.whole(1, "the number of columns", 0, max_sparse_extent);
  if (header.symmetry != Symmetry::general && header.rows != header.columns) {
    fail_at(fields.line(), "the matrix is {} x {}, but only a square one can have a symmetry", header.rows,
            header.columns);
  }
  header.entries =
      is_array ? entries_of_array(header)
               : fields.whole(2, "the number of entries", 0, std::numeric_limits<std::int64_t>::max());
}

// Even with no entries, each row and column costs an offset and an element of a vector. Entries are held
// twice on their way into place.
void check_memory(const MatrixMarketHeader& header) {
  const double value = header.field == Field::complex ? 16 : 8;
  const double entry = header.format == Format::array ? value : value + 2 * sizeof(SparseIndex);
  const double copies = header.symmetry == Symmetry::general ? 2 : 4;
  const double bytes = (value + sizeof(std::int64_t)) * static_cast<double>(header.rows + header.columns) +
                       copies * entry * static_cast<double>(header.entries);
  check_fits_in_memory(formatted("line {}: a {} x {} matrix of {} entries", header.size_line, header.rows,
                                 header.columns, header.entries),
                       bytes);
}

}  // namespace

bool is_matrix_market(Lines& lines) {
  std::string_view text = lines.ahead(max_entry_line_bytes);
  // A misspelt banner must not turn the entries into a table of three columns.
  if (lower_case(text.substr(0, 5)) == "%%mat") return true;
  Fields fields(lines);
  for (std::size_t end = 0; (end = text.find('\n')) != text.npos; text.remove_prefix(end + 1)) {
    fields.split(text.substr(0, end));
    if (fields.size() > 0) return false;
    if (is_banner(text.substr(0, end), fields)) return true;
  }
  return false;
}

MatrixMarketHeader read_matrix_market_header(Lines& lines) {
  lines.limit_length(max_entry_line_bytes);
  Fields fields(lines);
  find_banner(lines, fields);
  MatrixMarketHeader header = parse_banner(fields);
  if (!fields.next()) fail_at(fields.line(), "the file ends before its size line");
  parse_size(fields, header);
  check_memory(header);
  return header;
}

}  // namespace treefold::cli
