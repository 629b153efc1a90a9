// One value of any element type.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>

#include "treefold/core/dtype.hpp"

namespace treefold {

// Keeps the value's own type and bits, so that nothing is rounded before the accumulator's type is known.
class Scalar {
 public:
  template <Element T>
  Scalar(T value) : Scalar(dtype_of<T>, &value) {}
  Scalar(DType type, const void* value) : dtype_(type) { std::memcpy(bytes_.data(), value, size_of(type)); }

  [[nodiscard]] DType dtype() const { return dtype_; }
  [[nodiscard]] const void* data() const { return bytes_.data(); }

 private:
  DType dtype_;
  alignas(8) std::array<std::byte, 16> bytes_{};
};

}  // namespace treefold
