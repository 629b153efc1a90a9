// A dense, row-major array on the host, typed at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "support/types.hpp"
#include "treefold/core/dims.hpp"
#include "treefold/core/scalar.hpp"

namespace treefold::test {

struct Array {
  DType type;
  Dims shape;
  std::vector<std::byte> bytes;

  // All bits zero.
  Array(DType element_type, const Dims& extents);

  [[nodiscard]] std::int64_t size() const { return element_count(shape); }

  // `index` counts in units of T, which need not be the element type.
  template <class T>
  [[nodiscard]] T get(std::int64_t index) const {
    T value;
    std::memcpy(&value, bytes.data() + index * sizeof(T), sizeof(T));
    return value;
  }
  template <class T>
  void set(std::int64_t index, T value) {
    std::memcpy(bytes.data() + index * sizeof(T), &value, sizeof(T));
  }

  // Each writes one part: an element, or half of a complex one. Bits are cut to fit, and numbers rounded.
  void set_bits(std::int64_t part, std::uint64_t bits);
  void set_number(std::int64_t part, double number);

  // `count` elements from `first` on, as one dimension.
  [[nodiscard]] Array slice(std::int64_t first, std::int64_t count) const;
  // Those places along the first axis.
  [[nodiscard]] Array rows(const std::vector<std::int64_t>& places) const;
  // `source` has the elements for them, in any shape.
  void set_rows(const std::vector<std::int64_t>& places, const Array& source);
  [[nodiscard]] Array reshaped(const Dims& extents) const;
  // One element's bits: "0x3f800000", with the parts of a complex number joined by a comma.
  [[nodiscard]] std::string hex(std::int64_t index) const;
};

// One dimension, with two numbers or bit patterns for each complex element.
Array numbers(DType type, const std::vector<double>& parts);
Array bit_patterns(DType type, const std::vector<std::uint64_t>& parts);

Array integers(DType type, const std::vector<std::int64_t>& values);
// With no axes.
Array array_of(const Scalar& number);

// Every byte is 0xa5, as in an output that nothing has written.
Array poisoned(DType type, const Dims& shape);

// Every part is `number`.
Array filled(DType type, const Dims& shape, double number);

// FNV-1a, 64 bits, of the bytes.
std::uint64_t digest(const Array& array);

}  // namespace treefold::test
