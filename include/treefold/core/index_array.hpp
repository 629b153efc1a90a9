// Offsets, keys and columns: vectors of integers whose type is known at run time.
#pragma once

#include <cstdint>
#include <type_traits>

#include "treefold/core/dtype.hpp"

namespace treefold::detail {

template <class Void>
struct BasicIndexArray {
  Void* data = nullptr;
  DType dtype = DType::int64;
  std::int64_t step = 1;

  template <class T>
  [[nodiscard]] TREEFOLD_INLINE auto* as() const {
    return static_cast<std::conditional_t<std::is_const_v<Void>, const T, T>*>(data);
  }

  // Calls `visitor` with `data` as a pointer to its own type.
  TREEFOLD_EITHER_SIDE
  template <class Visitor>
  TREEFOLD_INLINE void visit(Visitor&& visitor) const {
    switch (dtype) {
      case DType::int8: return visitor(as<std::int8_t>());
      case DType::int16: return visitor(as<std::int16_t>());
      case DType::int32: return visitor(as<std::int32_t>());
      case DType::uint8: return visitor(as<std::uint8_t>());
      case DType::uint16: return visitor(as<std::uint16_t>());
      case DType::uint32: return visitor(as<std::uint32_t>());
      case DType::uint64: return visitor(as<std::uint64_t>());
      default: return visitor(as<std::int64_t>());
    }
  }

  // A uint64 from 2^63 up is read as negative.
  TREEFOLD_INLINE std::int64_t operator[](std::int64_t index) const {
    std::int64_t value = 0;
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): sign extension is meant
    visit([&](const auto* items) { value = static_cast<std::int64_t>(items[index * step]); });
    return value;
  }

  TREEFOLD_INLINE void set(std::int64_t index, std::int64_t value) const {
    visit([&]<class T>(T* items) { items[index * step] = static_cast<T>(value); });
  }

  // Of an array of 32 or 64 bits, which all but keys are.
  [[nodiscard]] TREEFOLD_INLINE bool is_wide() const {
    return dtype == DType::int64 || dtype == DType::uint64;
  }

  // Cheaper than `[]`, for such an array that is known to hold nothing negative.
  [[nodiscard]] TREEFOLD_INLINE std::int64_t natural(std::int64_t index) const {
    return is_wide() ? static_cast<const std::int64_t*>(data)[index * step]
                     : static_cast<const std::uint32_t*>(data)[index * step];
  }
};

using IndexArray = BasicIndexArray<const void>;
using IndexOutput = BasicIndexArray<void>;

inline IndexArray readable(const IndexOutput& array) { return {array.data, array.dtype, array.step}; }

// Whether `index` is from 0 to `limit` - 1.
TREEFOLD_INLINE bool is_below(std::int64_t index, std::int64_t limit) {
  return static_cast<std::uint64_t>(index) < static_cast<std::uint64_t>(limit);
}

}  // namespace treefold::detail
