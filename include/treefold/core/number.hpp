// One number of any element type, as plain data that a kernel can take.
#pragma once

#include <cstdint>
#include <cstring>

#include "treefold/core/convert.hpp"
#include "treefold/core/scalar.hpp"

namespace treefold::detail {

// Converts as an element would be. It is zero if the type does not convert.
template <class T>
TREEFOLD_INLINE T read_as(const void* number, DType type) {
  T value{};
  visit_dtype(type, [&]<class Stored>(Tag<Stored>) {
    if constexpr (convertible<Stored, T>) {
      Stored stored;
      __builtin_memcpy(static_cast<void*>(&stored), __builtin_assume_aligned(number, alignof(Stored)),
                       sizeof(Stored));
      if constexpr (std::is_same_v<Stored, bool>) stored = read(static_cast<const bool*>(number));
      value = convert<T>(stored);
    }
  });
  return value;
}

struct Number {
  DType dtype = DType::int64;
  const void* in_array = nullptr;  // if not null, it is there, on the executor's device
  std::uint64_t bits[2] = {};

  static Number of(const Scalar& scalar) {
    Number number = {scalar.dtype()};
    std::memcpy(number.bits, scalar.data(), size_of(scalar.dtype()));
    return number;
  }

  template <class T>
  [[nodiscard]] TREEFOLD_INLINE T as() const {
    return read_as<T>(in_array != nullptr ? in_array : bits, dtype);
  }
};

}  // namespace treefold::detail
