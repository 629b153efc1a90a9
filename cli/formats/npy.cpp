#include "formats/npy.hpp"

#include <algorithm>
#include <cstdint>
#include <string>

#include "status.hpp"

namespace treefold::cli {
namespace {

// An array of numbers needs under 1 KiB. This leaves room to recognise a record type of many fields.
constexpr std::size_t max_header_bytes = 1 << 20;
constexpr std::size_t data_alignment = 64;

std::string read_header_part(Input& input, std::size_t size) {
  std::string part(size, '\0');
  if (input.read(part.data(), size) != size) fail("the file is truncated: it ends inside the .npy header");
  return part;
}

std::size_t read_little_endian(Input& input, std::size_t size) {
  const std::string bytes = read_header_part(input, size);
  std::size_t value = 0;
  for (std::size_t i = 0; i < size; ++i)
    value |= std::size_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  return value;
}

NpyHeader read_header(Input& input, TwoByteItems two_byte_items) {
  read_header_part(input, npy_signature.size());
  const std::size_t major = read_little_endian(input, 1);
  const std::size_t minor = read_little_endian(input, 1);
  if (major < 1 || major > 3 || minor != 0) {
    fail("the .npy format version is {}.{}; only 1.0, 2.0 and 3.0 are known", major, minor);
  }
  const std::size_t length = read_little_endian(input, major == 1 ? 2 : 4);
  if (length > max_header_bytes) {
    fail("the .npy header claims {} bytes, past the limit of {}", length, max_header_bytes);
  }
  return parse_npy_header(read_header_part(input, length), two_byte_items);
}

void check_data_size(const NpyHeader& header, std::uint64_t found) {
  const std::size_t needed = size_in_bytes(header.type, header.shape);
  const std::string array = describe(header.type, header.shape);
  if (found < needed) {
    fail("the file is truncated: {} takes {} bytes, but only {} follow the header", array, needed, found);
  }
  if (found > needed) {
    fail("the file goes on after the {} bytes of its {} array: it holds several arrays, or is damaged",
         needed, array);
  }
}

template <std::size_t width>
void reverse_each(char* bytes, std::size_t size) {
  for (std::size_t start = 0; start < size; start += width)
    std::reverse(bytes + start, bytes + start + width);
}

void swap_byte_order(AnyBuffer& array) {
  const bool has_two_parts = array.dtype() == DType::complex64 || array.dtype() == DType::complex128;
  const std::size_t width = size_of(array.dtype()) / (has_two_parts ? 2 : 1);
  auto* bytes = static_cast<char*>(array.data());
  if (width == 2) reverse_each<2>(bytes, array.size_bytes());
  if (width == 4) reverse_each<4>(bytes, array.size_bytes());
  if (width == 8) reverse_each<8>(bytes, array.size_bytes());
}

}  // namespace

Array read_npy(Input& input, TwoByteItems two_byte_items) {
  const NpyHeader header = read_header(input, two_byte_items);
  if (const auto remaining = input.remaining()) check_data_size(header, *remaining);
  // A pipe's header has to be believed for now, but only the pages that it really fills take up memory.
  Array array = {allocate_on_host(header.type, header.shape), header.layout};
  const std::size_t found = input.read(array.storage.data(), array.storage.size_bytes());
  check_data_size(header, found + input.peek(1).size());
  if (header.byte_order != std::endian::native) swap_byte_order(array.storage);
  return array;
}

void write_npy(const AnyBuffer& on_host, const Sink& sink) {
  std::string header = format_npy_header(on_host.dtype(), on_host.shape());
  std::string start(npy_signature);
  start += {1, 0};
  const std::size_t unpadded = start.size() + sizeof(std::uint16_t) + header.size() + 1;
  header.append(-unpadded % data_alignment, ' ') += '\n';
  start += {static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
  sink(start + header);
  sink(bytes_of(on_host));
}

}  // namespace treefold::cli
