// Short lists with one entry per dimension, kept off the heap so that small calls stay cheap.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <ranges>
#include <string>

#include "treefold/core/error.hpp"

namespace treefold {

inline constexpr int max_rank = 32;

namespace detail {

template <class T>
class PerDimension {
 public:
  using value_type = T;

  PerDimension() {}  // NOLINT(modernize-use-equals-default): `{}` would then zero all the items
  PerDimension(const PerDimension& other) : size_(other.size_) { std::copy_n(other.begin(), size_, begin()); }
  PerDimension& operator=(const PerDimension& other) {
    if (this != &other) std::copy_n(other.begin(), size_ = other.size_, begin());
    return *this;
  }

  void push_back(const T& item) {
    if (size_ == max_rank) throw Error(ErrorKind::shape, "more than the limit of 32 dimensions");
    begin()[size_++] = item;
  }

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  T* begin() { return items_.data(); }
  T* end() { return begin() + size_; }
  [[nodiscard]] const T* begin() const { return items_.data(); }
  [[nodiscard]] const T* end() const { return begin() + size_; }
  T& operator[](int index) { return begin()[index]; }
  const T& operator[](int index) const { return begin()[index]; }
  T& back() { return end()[-1]; }
  [[nodiscard]] const T& back() const { return end()[-1]; }

  friend bool operator==(const PerDimension& a, const PerDimension& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

 private:
  int size_ = 0;
  std::array<T, max_rank> items_;
};

// Lets `{rows, columns}` mix integer types, which braces would otherwise refuse as narrowing.
struct AnyInteger {
  template <std::integral T>
  constexpr AnyInteger(T integer) : value(static_cast<std::int64_t>(integer)) {}
  std::int64_t value;
};

}  // namespace detail

// A shape, strides or a set of axes.
class Dims : public detail::PerDimension<std::int64_t> {
 public:
  Dims() {}  // NOLINT(modernize-use-equals-default): as in the base
  Dims(std::initializer_list<detail::AnyInteger> items) {
    for (const auto item : items) push_back(item.value);
  }
  template <std::ranges::input_range Range>
    requires(!std::same_as<Range, Dims> && std::integral<std::ranges::range_value_t<Range>> &&
             !std::same_as<std::ranges::range_value_t<Range>, char>)
  Dims(const Range& items) {
    for (const auto item : items) push_back(static_cast<std::int64_t>(item));
  }
};

// As Python writes a tuple: "()", "(3,)", "(2, 3)".
std::string to_string(const Dims& dims);

// The product of the extents. Throws if one is negative or the product does not fit 63 bits.
std::int64_t element_count(const Dims& shape);

// Strides, in elements, of a dense array whose last (or first) index moves fastest.
Dims row_major_strides(const Dims& shape);
Dims column_major_strides(const Dims& shape);

}  // namespace treefold
