// An array laid out in an executor's memory, with every byte around and between its elements watched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "support/array.hpp"
#include "support/case.hpp"
#include "treefold/buffer.hpp"

namespace treefold::test {

class PlacedArray {
 public:
  // An input. Its other bytes are all ones, a NaN in any float type, so that reading them shows.
  PlacedArray(const Executor& executor, const Array& values, const Layout& layout = {},
              Margins margins = Margins::guarded);
  // An output, with every byte 0xa5.
  PlacedArray(const Executor& executor, DType type, const Dims& shape, const Layout& layout = {},
              Margins margins = Margins::guarded);

  // Writes every byte as it was placed, even those of an output that was left uninitialised.
  void reset();

  [[nodiscard]] AnyView view();
  // The address of the element whose indices are all zero.
  [[nodiscard]] void* first_element();

  // The elements as they were placed. They differ from those given where strides make several share a place.
  [[nodiscard]] Array placed_values() const;

  struct Contents {
    Array values;
    std::optional<std::int64_t> stray_write;  // a changed byte in no element, counted from the first element
  };
  // Each waits for the device.
  [[nodiscard]] Contents fetch() const;
  [[nodiscard]] std::optional<std::int64_t> first_changed_byte() const;

 private:
  using Bytes = std::vector<std::byte>;

  PlacedArray(const Executor& executor, DType type, const Dims& shape, const Layout& layout, Margins margins,
              std::byte filler);
  [[nodiscard]] Bytes download() const;
  [[nodiscard]] Array gather(const Bytes& memory) const;
  void scatter(const Array& values, Bytes& memory) const;
  [[nodiscard]] std::optional<std::int64_t> first_difference(const Bytes& memory) const;

  DType type_;
  Dims shape_;
  Dims strides_;
  std::int64_t origin_;  // bytes from the start of the buffer to the first element
  Bytes image_;          // the buffer's bytes before the call
  AnyBuffer buffer_;
};

}  // namespace treefold::test
