#include "support/placed_array.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace treefold::test {
namespace {

// A multiple of any alignment that a back end looks for, so that only the layout's shift misaligns.
std::int64_t guard_bytes(Margins margins) { return margins == Margins::guarded ? 256 : 0; }

// How many bytes the axes whose strides have this sign cover.
std::int64_t reach(DType type, const Dims& shape, const Dims& strides, int sign) {
  if (element_count(shape) == 0) return 0;
  std::int64_t elements = sign > 0 ? 1 : 0;
  for (int axis = 0; axis < shape.size(); ++axis)
    elements += std::max<std::int64_t>(strides[axis] * sign, 0) * (shape[axis] - 1);
  return elements * static_cast<std::int64_t>(size_of(type));
}

// Calls `copy(dense, strided, bytes)` with byte offsets, for each element or for all of them at once.
void for_each_run(DType type, const Dims& shape, const Dims& strides, const auto& copy) {
  const std::int64_t count = element_count(shape);
  if (count == 0) return;
  if (strides == row_major_strides(shape)) {
    copy(0, 0, count * size_of(type));
    return;
  }
  const auto each = [&]<std::int64_t bytes>(std::integral_constant<std::int64_t, bytes>) {
    std::int64_t index = 0;
    for_each_offset(shape, strides,
                    [&](std::int64_t offset) { copy(index++ * bytes, offset * bytes, bytes); });
  };
  switch (size_of(type)) {
    case 1: each(std::integral_constant<std::int64_t, 1>{}); break;
    case 2: each(std::integral_constant<std::int64_t, 2>{}); break;
    case 4: each(std::integral_constant<std::int64_t, 4>{}); break;
    case 8: each(std::integral_constant<std::int64_t, 8>{}); break;
    default: each(std::integral_constant<std::int64_t, 16>{});
  }
}

}  // namespace

PlacedArray::PlacedArray(const Executor& executor, DType type, const Dims& shape, const Layout& layout,
                         Margins margins, std::byte filler)
    : type_(type),
      shape_(shape),
      strides_(layout.strides_for(shape)),
      origin_(guard_bytes(margins) + layout.shift * static_cast<std::int64_t>(size_of(part_of(type))) +
              reach(type, shape, strides_, -1)),
      image_(origin_ + reach(type, shape, strides_, 1) + guard_bytes(margins), filler),
      buffer_(executor, uint8, {image_.size()}) {}

PlacedArray::PlacedArray(const Executor& executor, const Array& values, const Layout& layout, Margins margins)
    : PlacedArray(executor, values.type, values.shape, layout, margins, std::byte{0xff}) {
  scatter(values, image_);
  reset();
}

PlacedArray::PlacedArray(const Executor& executor, DType type, const Dims& shape, const Layout& layout,
                         Margins margins)
    : PlacedArray(executor, type, shape, layout, margins, std::byte{0xa5}) {
  const bool all_to_be_written = image_.size() == element_count(shape) * size_of(type);
  if (!all_to_be_written) reset();
}

void PlacedArray::reset() { buffer_.copy_from_host(image_.data(), image_.size()); }

AnyView PlacedArray::view() {
  return {buffer_.view().space, buffer_.data(), origin_, type_, shape_, strides_};
}

void* PlacedArray::first_element() { return static_cast<std::byte*>(buffer_.data()) + origin_; }

Array PlacedArray::placed_values() const { return gather(image_); }

PlacedArray::Contents PlacedArray::fetch() const {
  Bytes memory = download();
  Array values = gather(memory);
  for_each_run(type_, shape_, strides_, [&](std::int64_t /*dense*/, std::int64_t strided, std::size_t bytes) {
    std::memcpy(&memory[origin_ + strided], &image_[origin_ + strided], bytes);
  });
  return {std::move(values), first_difference(memory)};
}

std::optional<std::int64_t> PlacedArray::first_changed_byte() const { return first_difference(download()); }

PlacedArray::Bytes PlacedArray::download() const {
  Bytes memory(image_.size());
  buffer_.copy_to_host(memory.data(), memory.size());
  return memory;
}

Array PlacedArray::gather(const Bytes& memory) const {
  Array values(type_, shape_);
  for_each_run(type_, shape_, strides_, [&](std::int64_t dense, std::int64_t strided, std::size_t bytes) {
    std::memcpy(&values.bytes[dense], &memory[origin_ + strided], bytes);
  });
  return values;
}

void PlacedArray::scatter(const Array& values, Bytes& memory) const {
  for_each_run(type_, shape_, strides_, [&](std::int64_t dense, std::int64_t strided, std::size_t bytes) {
    std::memcpy(&memory[origin_ + strided], &values.bytes[dense], bytes);
  });
}

std::optional<std::int64_t> PlacedArray::first_difference(const Bytes& memory) const {
  if (memory.empty() || std::memcmp(memory.data(), image_.data(), memory.size()) == 0) return std::nullopt;
  return std::ranges::mismatch(memory, image_).in1 - memory.begin() - origin_;
}

}  // namespace treefold::test
