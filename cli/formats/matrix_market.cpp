// Memory grows with the entries that are really there, never with the number that the size line claims.
#include "formats/matrix_market.hpp"

#include <algorithm>
#include <complex>
#include <utility>
#include <vector>

#include "formats/fields.hpp"
#include "formats/matrix_market_header.hpp"

namespace treefold::cli {
namespace {

using Header = MatrixMarketHeader;
using Complex = std::complex<double>;

template <class Take>
void for_each_entry(const Header& header, Fields& fields, const Take& take) {
  const bool indexed = header.format == Format::coordinate;
  std::size_t count = indexed ? 2 : 0;
  std::string names = indexed ? "row, column" : "";
  if (header.field != Field::pattern) {
    count += header.field == Field::complex ? 2 : 1;
    names.append(indexed ? ", " : "").append(header.field == Field::complex ? "real, imaginary" : "value");
  }
  for (std::int64_t found = 0; found < header.entries; ++found) {
    if (!fields.next()) {
      fail_at(fields.line(), "too few entries: the file ends after {} of the {} that line {} calls for",
              found, header.entries, header.size_line);
    }
    fields.expect(count, names);
    take();
  }
  if (fields.next())
    fail_at(fields.line(), "too many entries: line {} calls for {}", header.size_line, header.entries);
}

template <class T>
void check_diagonal(T value, Symmetry symmetry, const Fields& fields) {
  if (symmetry == Symmetry::skew && value != T{})
    fail_at(fields.line(), "the diagonal of a skew-symmetric matrix must be zero");
  if (symmetry == Symmetry::hermitian && std::imag(value) != 0)
    fail_at(fields.line(), "the diagonal of a Hermitian matrix must be real");
}

// The value on the other side of the diagonal.
template <class T>
T mirrored(T value, Symmetry symmetry, const Fields& fields) {
  if constexpr (std::is_same_v<T, Complex>) {
    if (symmetry == Symmetry::hermitian) return std::conj(value);
  }
  if (symmetry != Symmetry::skew) return value;
  if constexpr (std::is_integral_v<T>) {
    if (T opposite; __builtin_sub_overflow(0, value, &opposite))
      fail_at(fields.line(), "the opposite of {} does not fit {}", value, name(dtype_of<T>));
  }
  return -value;
}

// The file runs down the columns, and with a symmetry leaves out all that is above the diagonal.
template <class T>
Array read_array(const Header& header, Fields& fields) {
  const bool general = header.symmetry == Symmetry::general;
  const std::int64_t gap = header.symmetry == Symmetry::skew ? 1 : 0;  // its diagonal is left out too
  std::vector<T> values;
  std::vector<T> mirrors;
  std::int64_t row = gap;
  std::int64_t column = 0;
  for_each_entry(header, fields, [&] {
    const T value = values.emplace_back(fields.value<T>(0));
    if (general) return;
    if (row == column) check_diagonal(value, header.symmetry, fields);
    mirrors.push_back(mirrored(value, header.symmetry, fields));
    if (++row == header.rows) row = ++column + gap;
  });

  Array array = {allocate_on_host(dtype_of<T>, {header.rows, header.columns}), Layout::column_major};
  auto* elements = static_cast<T*>(array.storage.data());
  if (general) {
    std::ranges::copy(values, elements);
    return array;
  }
  const std::int64_t n = header.rows;
  for (std::int64_t j = 0, next = 0; j < n; ++j) {
    elements[j * n + j] = T{};
    for (std::int64_t i = j + gap; i < n; ++i, ++next) {
      elements[i * n + j] = mirrors[next];
      elements[j * n + i] = values[next];
    }
  }
  return array;
}

struct OffDiagonal {
  SparseIndex row;
  SparseIndex column;
  std::int64_t line;

  [[nodiscard]] bool is_upper() const { return row < column; }
  [[nodiscard]] auto pair() const { return std::minmax(row, column); }
};

// Either triangle may be stored, or some of each. A file that stores both an entry and its mirror image most
// likely holds the whole matrix, which mirroring would silently double.
void check_stored_once(std::vector<OffDiagonal> stored) {
  const auto other_side = [](const auto& a, const auto& b) { return a.is_upper() != b.is_upper(); };
  if (std::ranges::adjacent_find(stored, other_side) == stored.end()) return;
  std::ranges::sort(stored, {}, [](const auto& entry) { return std::pair(entry.pair(), entry.line); });
  const auto first = std::ranges::adjacent_find(
      stored, [&](const auto& a, const auto& b) { return a.pair() == b.pair() && other_side(a, b); });
  if (first == stored.end()) return;
  fail_at(first[1].line,
          "entry ({}, {}) is also given by symmetry, from line {}; if the file holds both triangles, its "
          "banner should say general",
          first[1].row + 1, first[1].column + 1, first->line);
}

template <class T>
SparseMatrix read_coordinates(const Header& header, Fields& fields) {
  std::vector<Entry<T>> entries;
  std::vector<OffDiagonal> off_diagonal;
  for_each_entry(header, fields, [&] {
    const auto row = static_cast<SparseIndex>(fields.whole(0, "the row", 1, header.rows) - 1);
    const auto column = static_cast<SparseIndex>(fields.whole(1, "the column", 1, header.columns) - 1);
    const T value = header.field == Field::pattern ? T{1} : fields.value<T>(2);
    entries.push_back({row, column, value});
    if (header.symmetry == Symmetry::general) return;
    if (row == column) return check_diagonal(value, header.symmetry, fields);
    entries.push_back({column, row, mirrored(value, header.symmetry, fields)});
    off_diagonal.push_back({row, column, fields.line()});
  });
  check_stored_once(std::move(off_diagonal));
  return compress(std::move(entries), {header.rows, header.columns});
}

template <class T>
Matrix read_entries(const Header& header, Lines& lines) {
  Fields fields(lines);
  if (header.format == Format::array) return read_array<T>(header, fields);
  return read_coordinates<T>(header, fields);
}

}  // namespace

Matrix read_matrix_market(Lines& lines) {
  const Header header = read_matrix_market_header(lines);
  switch (header.field) {
    case Field::integer: return read_entries<std::int64_t>(header, lines);
    case Field::unsigned_integer: return read_entries<std::uint64_t>(header, lines);
    case Field::complex: return read_entries<Complex>(header, lines);
    default: return read_entries<double>(header, lines);
  }
}

}  // namespace treefold::cli
