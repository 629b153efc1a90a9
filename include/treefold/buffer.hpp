// A dense array that owns its memory, on any device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <ranges>
#include <vector>

#include "treefold/core/view.hpp"
#include "treefold/executor.hpp"

namespace treefold {

// Row-major, with the element type chosen at run time. It can be moved but not copied.
// Destroying it waits for any device work that may still use it.
class AnyBuffer {
 public:
  // The elements are left uninitialised.
  AnyBuffer(const Executor& executor, DType type, const Dims& shape);

  [[nodiscard]] DType dtype() const { return dtype_; }
  [[nodiscard]] const Dims& shape() const { return shape_; }
  [[nodiscard]] std::size_t size_bytes() const { return size_bytes_; }
  [[nodiscard]] void* data() { return memory_.get(); }
  [[nodiscard]] const void* data() const { return memory_.get(); }

  [[nodiscard]] AnyView view() {
    return {executor_.space(), data(), 0, dtype_, shape_, row_major_strides(shape_)};
  }
  [[nodiscard]] AnyConstView view() const {
    return {executor_.space(), data(), 0, dtype_, shape_, row_major_strides(shape_)};
  }

  // Both copy the whole array, after the executor's earlier calls, and wait. `bytes` must be `size_bytes()`.
  void copy_from_host(const void* source, std::size_t bytes);
  void copy_to_host(void* destination, std::size_t bytes) const;

 private:
  struct Release {
    Executor executor;
    void operator()(void* memory) const noexcept;
  };

  Executor executor_;
  DType dtype_;
  Dims shape_;
  std::size_t size_bytes_;
  std::unique_ptr<void, Release> memory_;
};

template <Element T>
class Buffer : public AnyBuffer {
 public:
  Buffer(const Executor& executor, const Dims& shape) : AnyBuffer(executor, dtype_of<T>, shape) {}

  [[nodiscard]] T* data() { return static_cast<T*>(AnyBuffer::data()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(AnyBuffer::data()); }
  [[nodiscard]] View<T> view() { return typed(data()); }
  [[nodiscard]] View<const T> view() const { return typed(data()); }

  [[nodiscard]] std::vector<T> to_vector() const {
    // std::vector<bool> has no array to copy into.
    std::vector<std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>> values(size_bytes() /
                                                                                     sizeof(T));
    copy_to_host(values.data(), size_bytes());
    if constexpr (std::is_same_v<T, bool>) {
      return {values.begin(), values.end()};
    } else {
      return values;
    }
  }

 private:
  template <class Item>
  View<Item> typed(Item* items) const {
    const AnyConstView untyped = AnyBuffer::view();
    return {untyped.space, items, 0, untyped.shape, untyped.strides};
  }
};

// Copies a host range to the executor's device.
template <detail::DenseRange Range>
auto to_device(const Executor& executor, const Range& values, const Dims& shape) {
  using T = std::ranges::range_value_t<Range>;
  detail::check_shape_holds(shape, static_cast<std::int64_t>(std::ranges::size(values)));
  Buffer<T> buffer(executor, shape);
  buffer.copy_from_host(std::ranges::data(values), buffer.size_bytes());
  return buffer;
}

template <detail::DenseRange Range>
auto to_device(const Executor& executor, const Range& values) {
  return to_device(executor, values, {std::ranges::size(values)});
}

}  // namespace treefold
