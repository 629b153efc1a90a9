#include "formats/files.hpp"

#include <array>
#include <cmath>
#include <system_error>

#include "formats/matrix_market.hpp"
#include "formats/matrix_market_header.hpp"
#include "formats/npy.hpp"
#include "formats/table/table.hpp"
#include "io/lines.hpp"
#include "io/output.hpp"
#include "status.hpp"

namespace treefold::cli {
namespace {

constexpr std::size_t telling_bytes = 32;
constexpr std::size_t tar_signature_end = 262;

struct ForeignFormat {
  std::string_view signature;
  std::string_view advice;
  bool ends_in_a_pipe = false;  // which the command completes
};

// What people most often pass in place of a file that can be read. No table starts as these do.
constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {"PK\x03\x04",
     "a zip archive, such as .npz or .xlsx; save a sheet as CSV, or pipe one array in: unzip -p FILE "
     "NAME.npy",
     true},
    {"\x1f\x8b", "compressed with gzip; pipe it in: zcat FILE", true},
    {"\x89HDF", "an HDF5 file; save the array with numpy.save"},
    {"MATLAB 5.0 MAT", "a MATLAB file; save the array with numpy.save"},
    {"MATLAB 7.3 MAT", "a MATLAB file; save the array with numpy.save"},
    {"\xd0\xcf\x11\xe0", "an Excel workbook or another Office file; save the sheet as CSV"},
    {"PAR1\x15", "a Parquet file; save the table as CSV"},
    {"\x80\x02", "a Python pickle; save the array with numpy.save"},
    {"\x80\x03", "a Python pickle; save the array with numpy.save"},
    {"\x80\x04", "a Python pickle; save the array with numpy.save"},
    {"\x80\x05", "a Python pickle; save the array with numpy.save"},
    {"version https://git-lfs", "a Git LFS pointer; fetch the data with git lfs pull"},
});

// Throws unless the file is text. `wanted` is what `command` reads.
void refuse_foreign(Input& input, const Source& source, std::string_view wanted, std::string_view command) {
  const std::string start(input.peek(telling_bytes));
  if (start.empty()) fail("the file is empty");
  for (const auto& [signature, advice, ends_in_a_pipe] : foreign_formats) {
    if (!start.starts_with(signature)) continue;
    fail("not {}: it is {}{}", wanted, advice, ends_in_a_pipe ? formatted(" | treefold {} -", command) : "");
  }
  if (!is_text(start) && start.substr(0, 2 * npy_signature.size()).find("NUMPY") != start.npos)
    fail("the .npy signature is damaged, as by saving the file as text");
  // The SuiteSparse collection's downloads are .tar.gz.
  if (const std::string_view header = input.peek(tar_signature_end);
      header.ends_with("ustar") && !is_text(header))
    fail("not {}: it is a tar archive; pipe one file in: tar -xOf FILE NAME | treefold {} -", wanted,
         command);
  if (!is_text(start) && !source.table.encoding)
    fail("not {}: it lacks the signature \\x93NUMPY, and is not text", wanted);
}

void refuse_table_options(const Source& source, std::string_view format) {
  if (const auto option = source.table.first_given())
    fail("{} is for text tables, but this is {}", *option, format);
}

void warn(const Source& source, std::string_view warning) {
  tell(formatted("warning: {}: {}", source.name(), warning));
}

Array load_table(Lines& lines, const Source& source) {
  Warnings warnings;
  Array table = read_table(lines, source.table, source.table_use, warnings);
  for (const std::string& warning : warnings) warn(source, warning);
  return table;
}

// Whether the first row is as a size line, `rows columns entries`, and the others as that many entries.
template <class T>
bool has_coordinates(const Array& table) {
  const Dims& shape = table.storage.shape();
  if (table.storage.dtype() != dtype_of<T> || shape.size() != 2 || shape[0] < 2 || shape[1] != 3)
    return false;
  const auto* cells = static_cast<const T*>(table.storage.data());
  for (std::int64_t row = 0; row < shape[0]; ++row) {
    for (const int axis : {0, 1}) {
      const T index = cells[3 * row + axis];
      if (index < 1 || index > cells[axis] || std::trunc(index) != index) return false;
    }
  }
  return cells[2] == static_cast<T>(shape[0] - 1);
}

template <class Read>
auto read_file(const Source& source, const Read& read) {
  return source.reading([&] {
    Input input(source.path);
    return read(input);
  });
}

}  // namespace

// A file cut short inside the signature is better called truncated than foreign.
bool is_npy(Input& input) {
  const std::string_view start = input.peek(npy_signature.size());
  return !start.empty() && npy_signature.starts_with(start);
}

void Source::check_fits_npy() const { refuse_table_options(*this, "a .npy file"); }

Array load(Input& input, const Source& source) {
  if (is_npy(input)) {
    source.check_fits_npy();
    return read_npy(input, source.two_byte_items);
  }
  constexpr std::string_view wanted = "a .npy file or a table";
  refuse_foreign(input, source, wanted, "reduce");
  Lines lines(input, source.table.encoding);
  if (is_matrix_market(lines)) fail("not {}: it is Matrix Market, which matvec reads", wanted);
  if (source.two_byte_items == TwoByteItems::bfloat16)
    fail("--bf16 is for .npy files; --dtype bfloat16 reads a table as that type");
  return load_table(lines, source);
}

Array load(const Source& source) {
  return read_file(source, [&](Input& input) { return load(input, source); });
}

MatrixFile load_matrix_file(const Source& source) {
  return read_file(source, [&](Input& input) -> MatrixFile {
    if (is_npy(input)) return {read_npy(input, source.two_byte_items)};
    refuse_foreign(input, source, "a .npy file, a Matrix Market file or a table", "matvec");
    Lines lines(input, source.table.encoding);
    if (is_matrix_market(lines)) return {read_matrix_market(lines)};
    Array table = load_table(lines, source);
    if (table.columns.empty() && (has_coordinates<double>(table) || has_coordinates<std::int64_t>(table)))
      warn(source,
           "it is read as a dense table, but may be Matrix Market that lacks its %%MatrixMarket banner");
    return {std::move(table), true};
  });
}

Matrix load_matrix(const Source& source) {
  MatrixFile file = load_matrix_file(source);
  if (!file.is_table) source.reading([&] { refuse_table_options(source, "not one"); });
  return std::move(file.contents);
}

}  // namespace treefold::cli
