#include "support/array.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "support/halves.hpp"

namespace treefold::test {
namespace {

static_assert(std::endian::native == std::endian::little, "the digests and `hex` take bytes lowest first");

std::int64_t parts_in(DType type) { return is_complex(type) ? 2 : 1; }

}  // namespace

Array::Array(DType element_type, const Dims& extents)
    : type(element_type), shape(extents), bytes(element_count(extents) * size_of(element_type)) {}

void Array::set_bits(std::int64_t part, std::uint64_t bits) {
  switch (size_of(part_of(type))) {
    case 1: set(part, static_cast<std::uint8_t>(bits)); break;
    case 2: set(part, static_cast<std::uint16_t>(bits)); break;
    case 4: set(part, static_cast<std::uint32_t>(bits)); break;
    default: set(part, bits);
  }
}

void Array::set_number(std::int64_t part, double number) {
  switch (part_of(type)) {
    case float16: set(part, float16_format.encode(number)); break;
    case bfloat16: set(part, bfloat16_format.encode(number)); break;
    case float32: set(part, static_cast<float>(number)); break;
    case float64: set(part, number); break;
    default: set_bits(part, static_cast<std::int64_t>(number));
  }
}

Array Array::slice(std::int64_t first, std::int64_t count) const {
  Array piece(type, {count});
  std::copy_n(bytes.data() + first * size_of(type), piece.bytes.size(), piece.bytes.data());
  return piece;
}

Array Array::rows(const std::vector<std::int64_t>& places) const {
  Dims extents = shape;
  extents[0] = std::ssize(places);
  Array result(type, extents);
  const std::size_t row_bytes = places.empty() ? 0 : bytes.size() / shape[0];
  for (std::size_t i = 0; i < places.size(); ++i)
    std::copy_n(bytes.data() + places[i] * row_bytes, row_bytes, result.bytes.data() + i * row_bytes);
  return result;
}

void Array::set_rows(const std::vector<std::int64_t>& places, const Array& source) {
  const std::size_t row_bytes = places.empty() ? 0 : bytes.size() / shape[0];
  for (std::size_t i = 0; i < places.size(); ++i)
    std::copy_n(source.bytes.data() + i * row_bytes, row_bytes, bytes.data() + places[i] * row_bytes);
}

Array Array::reshaped(const Dims& extents) const {
  if (element_count(extents) != size())
    throw std::logic_error("cannot reshape " + to_string(shape) + " to " + to_string(extents));
  Array result = *this;
  result.shape = extents;
  return result;
}

std::string Array::hex(std::int64_t index) const {
  const auto part_bytes = static_cast<std::int64_t>(size_of(part_of(type)));
  std::string text;
  for (std::int64_t part = index * parts_in(type); part < (index + 1) * parts_in(type); ++part) {
    text += text.empty() ? "0x" : ",0x";
    for (std::int64_t byte = part_bytes - 1; byte >= 0; --byte) {
      const auto value = get<std::uint8_t>(part * part_bytes + byte);
      for (const int digit : {value / 16, value % 16}) text += "0123456789abcdef"[digit];
    }
  }
  return text;
}

Array numbers(DType type, const std::vector<double>& parts) {
  Array array(type, {std::ssize(parts) / parts_in(type)});
  for (std::int64_t i = 0; i < array.size() * parts_in(type); ++i) array.set_number(i, parts[i]);
  return array;
}

Array bit_patterns(DType type, const std::vector<std::uint64_t>& parts) {
  Array array(type, {std::ssize(parts) / parts_in(type)});
  for (std::int64_t i = 0; i < array.size() * parts_in(type); ++i) array.set_bits(i, parts[i]);
  return array;
}

Array integers(DType type, const std::vector<std::int64_t>& values) {
  return bit_patterns(type, {values.begin(), values.end()});
}

Array array_of(const Scalar& number) {
  Array array(number.dtype(), {});
  std::memcpy(array.bytes.data(), number.data(), array.bytes.size());
  return array;
}

Array poisoned(DType type, const Dims& shape) {
  Array array(type, shape);
  std::ranges::fill(array.bytes, std::byte{0xa5});
  return array;
}

Array filled(DType type, const Dims& shape, double number) {
  Array array(type, shape);
  const std::int64_t parts = array.size() * parts_in(type);
  for (std::int64_t i = 0; i < parts; ++i) array.set_number(i, number);
  return array;
}

std::uint64_t digest(const Array& array) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const std::byte byte : array.bytes) hash = (hash ^ static_cast<std::uint64_t>(byte)) * 0x100000001b3;
  return hash;
}

}  // namespace treefold::test
