#include "formats/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <system_error>

#include "formats/npy.hpp"
#include "formats/text.hpp"
#include "io/input.hpp"
#include "status.hpp"

namespace treefold::cli {
namespace {

struct ForeignFormat {
  std::string_view signature;
  std::string_view advice;
};

// What people most often pass in place of a .npy file.
constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {"PK", "a zip archive, such as .npz; pipe one array in: unzip -p FILE NAME.npy | treefold reduce -"},
    {"\x1f\x8b", "compressed with gzip; pipe it in: zcat FILE | treefold reduce -"},
    {"\x89HDF", "an HDF5 file; save the array with numpy.save"},
    {"MATLAB", "a MATLAB file; save the array with numpy.save"},
    {"\x80\x02", "a Python pickle; save the array with numpy.save"},
    {"\x80\x03", "a Python pickle; save the array with numpy.save"},
    {"\x80\x04", "a Python pickle; save the array with numpy.save"},
    {"\x80\x05", "a Python pickle; save the array with numpy.save"},
    {"version https://git-lfs", "a Git LFS pointer; fetch the data with git lfs pull"},
});

[[noreturn]] void refuse_foreign(std::string_view start) {
  if (start.empty()) fail("the file is empty");
  for (const auto& [signature, advice] : foreign_formats) {
    if (start.starts_with(signature)) fail("not a .npy file: it is {}", advice);
  }
  if (start.find("NUMPY") != start.npos) fail("the .npy signature is damaged, as by saving the file as text");
  const bool is_text = std::ranges::none_of(
      start, [](unsigned char byte) { return byte < ' ' && (byte < '\t' || byte > '\r'); });
  fail("not a .npy file: {}; save the array with numpy.save",
       is_text ? "it holds text" : "it lacks the signature \\x93NUMPY");
}

// Throws where .npy bytes would come as a surprise.
std::string npy_path(const std::string& path) {
  if (path == "-" && isatty(STDOUT_FILENO) == 1)
    fail("-o - writes binary .npy; redirect it, or drop -o for text");
  for (const std::string_view ending : {".txt", ".csv", ".tsv", ".npz", ".mtx"}) {
    if (path.ends_with(ending))
      fail("-o writes .npy, not {}; for text, drop -o and redirect the output", ending);
  }
  return path;
}

}  // namespace

Array load(const Source& source) {
  const std::string file = source.path == "-" ? "standard input" : source.path;
  try {
    Input input(source.path);
    const std::string_view start = input.peek(32);
    // A file cut short inside the signature is better called truncated than foreign.
    if (start.empty() || !npy_signature.starts_with(start.substr(0, npy_signature.size())))
      refuse_foreign(start);
    return read_npy(input, source.two_byte_items);
  } catch (const std::system_error& error) {
    fail("cannot read {}: {}", file, error.code().message());
  } catch (const std::runtime_error& error) {
    fail("{}: {}", file, error.what());
  }
}

Destination::Destination(const std::optional<std::string>& path)
    : as_text_(!path), output_(path ? npy_path(*path) : "-") {}

void Destination::save(const AnyBuffer& on_host) const {
  output_.write([&](const Sink& sink) { (as_text_ ? write_text : write_npy)(on_host, sink); });
  if (!as_text_ && on_host.dtype() == DType::bfloat16) {
    tell(
        "note: .npy has no name for bfloat16, so the result is saved as raw 2-byte items; read it with "
        "--bf16");
  }
}

}  // namespace treefold::cli
