#include "formats/npy.hpp"

#include <cstdint>
#include <cstring>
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

template <class Word>
void swap_each(std::span<char> bytes, Word (*swapped)(Word)) {
  for (std::size_t start = 0; start < bytes.size(); start += sizeof(Word)) {
    Word word = 0;
    std::memcpy(&word, bytes.data() + start, sizeof word);
    word = swapped(word);
    std::memcpy(bytes.data() + start, &word, sizeof word);
  }
}

}  // namespace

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

void to_native_byte_order(const NpyHeader& header, std::span<char> elements) {
  if (header.byte_order == std::endian::native) return;
  const std::size_t width = size_of(detail::real_part(header.type));
  if (width == 2) swap_each(elements, +[](std::uint16_t word) { return __builtin_bswap16(word); });
  if (width == 4) swap_each(elements, +[](std::uint32_t word) { return __builtin_bswap32(word); });
  if (width == 8) swap_each(elements, +[](std::uint64_t word) { return __builtin_bswap64(word); });
}

NpyHeader read_npy_header(Input& input, TwoByteItems two_byte_items) {
  const NpyHeader header = read_header(input, two_byte_items);
  const std::size_t needed = size_in_bytes(header.type, header.shape);
  check_data_size(header, input.remaining().value_or(needed));
  return header;
}

Array read_npy_elements(Input& input, const NpyHeader& header) {
  // A pipe's header has to be believed for now, but only the pages that it really fills take up memory.
  Array array = {allocate_on_host(header.type, header.shape), header.layout};
  const std::span elements(static_cast<char*>(array.storage.data()), array.storage.size_bytes());
  const std::size_t found = input.read(elements.data(), elements.size());
  check_data_size(header, found + input.peek(1).size());
  to_native_byte_order(header, elements);
  return array;
}

Array read_npy(Input& input, TwoByteItems two_byte_items) {
  return read_npy_elements(input, read_npy_header(input, two_byte_items));
}

std::string npy_preamble(DType type, const Dims& shape) {
  std::string header = format_npy_header(type, shape);
  std::string start(npy_signature);
  start += {1, 0};
  const std::size_t unpadded = start.size() + sizeof(std::uint16_t) + header.size() + 1;
  header.append(-unpadded % data_alignment, ' ') += '\n';
  start += {static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
  return start + header;
}

}  // namespace treefold::cli
