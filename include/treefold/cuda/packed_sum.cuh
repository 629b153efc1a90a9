// Sums of 1- and 2-byte integers, a word at a time. No total of a warp's runs can outgrow 32 bits.
#pragma once

#include <cstdint>
#include <type_traits>

#include "treefold/cuda/staging.cuh"

namespace treefold::detail::gpu {

template <class Element>
class PackedSum {
 public:
  TREEFOLD_DEVICE void add(const uint4& vector) {
    add_word(vector.x), add_word(vector.y), add_word(vector.z), add_word(vector.w);
  }
  // Only the first `count` items.
  TREEFOLD_DEVICE void add(const uint4& vector, int count) {
    const auto first_bits = [&](int word) {
      return __funnelshift_lc(~0U, 0, ::max(8 * static_cast<int>(sizeof(Element)) * count - 32 * word, 0));
    };
    add({vector.x & first_bits(0), vector.y & first_bits(1), vector.z & first_bits(2),
         vector.w & first_bits(3)});
  }

  [[nodiscard]] TREEFOLD_DEVICE int total() const { return total_; }

 private:
  TREEFOLD_DEVICE void add_word(unsigned word) {
    using Part = std::conditional_t<std::is_signed_v<Element>, int, unsigned>;
    constexpr Part ones = 0x01010101;
    if constexpr (std::is_same_v<Element, bool>) {
      // Any byte but 0 is true.
      word = (((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >> 7 & ones;
    }
    if constexpr (sizeof(Element) == 1) {
      total_ = static_cast<int>(__dp4a(static_cast<Part>(word), ones, static_cast<Part>(total_)));
    } else {
      total_ = static_cast<int>(__dp2a_lo(static_cast<Part>(word), ones, static_cast<Part>(total_)));
    }
  }

  int total_ = 0;
};

TREEFOLD_DEVICE std::uint64_t widened(int total) { return static_cast<std::uint64_t>(std::int64_t{total}); }

}  // namespace treefold::detail::gpu
