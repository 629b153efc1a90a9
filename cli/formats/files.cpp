#include "formats/files.hpp"

#include <array>
#include <system_error>

#include "formats/matrix_market.hpp"
#include "formats/npy.hpp"
#include "io/lines.hpp"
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

// What people most often pass in place of a .npy file.
constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {"PK", "a zip archive, such as .npz; pipe one array in: unzip -p FILE NAME.npy", true},
    {"\x1f\x8b", "compressed with gzip; pipe it in: zcat FILE", true},
    {"\x89HDF", "an HDF5 file; save the array with numpy.save"},
    {"MATLAB", "a MATLAB file; save the array with numpy.save"},
    {"\x80\x02", "a Python pickle; save the array with numpy.save"},
    {"\x80\x03", "a Python pickle; save the array with numpy.save"},
    {"\x80\x04", "a Python pickle; save the array with numpy.save"},
    {"\x80\x05", "a Python pickle; save the array with numpy.save"},
    {"version https://git-lfs", "a Git LFS pointer; fetch the data with git lfs pull"},
});

// Throws if the file is of a kind that has advice of its own. `wanted` is what `command` reads.
void refuse_foreign(Input& input, std::string_view wanted, std::string_view command) {
  const std::string_view start = input.peek(telling_bytes);
  if (start.empty()) fail("the file is empty");
  for (const auto& [signature, advice, ends_in_a_pipe] : foreign_formats) {
    if (!start.starts_with(signature)) continue;
    fail("not {}: it is {}{}", wanted, advice, ends_in_a_pipe ? formatted(" | treefold {} -", command) : "");
  }
  if (start.substr(0, 2 * npy_signature.size()).find("NUMPY") != start.npos)
    fail("the .npy signature is damaged, as by saving the file as text");
  // The SuiteSparse collection's downloads are .tar.gz.
  if (const std::string_view header = input.peek(tar_signature_end);
      header.ends_with("ustar") && !is_text(header))
    fail("not {}: it is a tar archive; pipe one file in: tar -xOf FILE NAME | treefold {} -", wanted,
         command);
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

Array load(Input& input, const Source& source) {
  if (is_npy(input)) return read_npy(input, source.two_byte_items);
  refuse_foreign(input, "a .npy file", "reduce");
  const std::string_view start = input.peek(telling_bytes);
  if (start.starts_with("%%MatrixMarket")) fail("not a .npy file: it is Matrix Market, which matvec reads");
  fail("not a .npy file: {}; save the array with numpy.save",
       is_text(start) ? "it holds text" : "it lacks the signature \\x93NUMPY");
}

Array load(const Source& source) {
  return read_file(source, [&](Input& input) { return load(input, source); });
}

Matrix load_matrix(const Source& source) {
  return read_file(source, [&](Input& input) -> Matrix {
    if (is_npy(input)) return read_npy(input, source.two_byte_items);
    constexpr std::string_view wanted = "a .npy or Matrix Market file";
    refuse_foreign(input, wanted, "matvec");
    if (!is_text(input.peek(telling_bytes)))
      fail("not {}: it lacks the signature \\x93NUMPY, and is not text in UTF-8 or marked UTF-16", wanted);
    return read_matrix_market(input);
  });
}

}  // namespace treefold::cli
