// A dense array that owns its memory, on any device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <ranges>
#include <vector>

#include "treefold/core/held.hpp"
#include "treefold/core/view.hpp"
#include "treefold/executor.hpp"

namespace treefold {

namespace detail {

// A buffer's memory. It can be moved but not copied. Destroying it waits for any device work that may still
// use it.
class Storage {
 public:
  [[nodiscard]] const Dims& shape() const { return shape_; }
  [[nodiscard]] std::size_t size_bytes() const { return size_bytes_; }
  [[nodiscard]] void* data() { return memory_.get(); }
  [[nodiscard]] const void* data() const { return memory_.get(); }

  // Both copy the whole array, after the executor's earlier calls, and wait. `bytes` must be `size_bytes()`.
  void copy_from_host(const void* source, std::size_t bytes);
  void copy_to_host(void* destination, std::size_t bytes) const;

 protected:
  Storage(const Executor& executor, std::size_t element_bytes, const Dims& shape);
  [[nodiscard]] Space space() const { return executor_.space(); }

 private:
  struct Release {
    Executor executor;
    void operator()(void* memory) const noexcept;
  };

  Executor executor_;
  Dims shape_;
  std::size_t size_bytes_;
  std::unique_ptr<void, Release> memory_;
};

}  // namespace detail

// Row-major, with the element type chosen at run time. The elements are left uninitialised.
class AnyBuffer : public detail::Storage {
 public:
  AnyBuffer(const Executor& executor, DType type, const Dims& shape)
      : Storage(executor, size_of(type), shape), dtype_(type) {}

  [[nodiscard]] DType dtype() const { return dtype_; }
  [[nodiscard]] AnyView view() { return {space(), data(), 0, dtype_, shape(), row_major_strides(shape())}; }
  [[nodiscard]] AnyConstView view() const {
    return {space(), data(), 0, dtype_, shape(), row_major_strides(shape())};
  }

 private:
  DType dtype_;
};

// The same for any trivially copyable T. For a built-in type it is also an AnyBuffer.
template <class T>
class Buffer : public std::conditional_t<Element<T>, AnyBuffer, detail::Storage> {
  static_assert(detail::can_be_held<T>, "treefold: a buffer's type must be trivially copyable");
  static_assert(alignof(T) <= 64, "treefold: a buffer's type may be aligned to at most 64 bytes");

 public:
  Buffer(const Executor& executor, const Dims& shape) : Base(executor, kind(), shape) {}

  [[nodiscard]] T* data() { return static_cast<T*>(Base::data()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(Base::data()); }
  [[nodiscard]] View<T> view() { return typed(data()); }
  [[nodiscard]] View<const T> view() const { return typed(data()); }

  [[nodiscard]] std::vector<T> to_vector() const {
    // T may have no default constructor, and std::vector<bool> has no array to copy into.
    std::vector<detail::Held<T>> held(this->size_bytes() / sizeof(T));
    this->copy_to_host(held.data(), this->size_bytes());
    if constexpr (std::is_same_v<detail::Held<T>, T>) {
      return held;
    } else {
      std::vector<T> values;
      values.reserve(held.size());
      for (const auto& value : held) values.push_back(detail::unhold<T>(value));
      return values;
    }
  }

 private:
  using Base = std::conditional_t<Element<T>, AnyBuffer, detail::Storage>;

  static constexpr auto kind() {
    if constexpr (Element<T>) {
      return dtype_of<T>;
    } else {
      return sizeof(T);
    }
  }
  template <class Item>
  View<Item> typed(Item* items) const {
    return {this->space(), items, 0, this->shape(), row_major_strides(this->shape())};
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
