#include "promotion.hpp"

#include <algorithm>
#include <array>

namespace treefold::cli {
namespace {

using enum DType;

constexpr std::array narrowest_first = {boolean,  int8,    uint8,   int16,     uint16,
                                        int32,    uint32,  int64,   uint64,    float16,
                                        bfloat16, float32, float64, complex64, complex128};

// A float holds the integers of half its width. NumPy lets float64 hold them all.
bool holds(DType type, DType other) {
  using detail::Category;
  if (!detail::widens(other, type)) return false;
  if (detail::category(other) != Category::integer || detail::category(type) == Category::integer)
    return true;
  return detail::real_part(type) == float64 || size_of(detail::real_part(type)) > size_of(other);
}

}  // namespace

DType promoted(DType a, DType b) {
  return *std::ranges::find_if(narrowest_first, [&](DType type) { return holds(type, a) && holds(type, b); });
}

}  // namespace treefold::cli
