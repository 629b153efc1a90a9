// Copies a matrix between two layouts, in bands that use each cache line on both sides for several words. One
// build serves every type and instruction set.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace treefold::detail::cpu {

// Steps are in words.
struct Transposition {
  struct Steps {
    std::int64_t row;
    std::int64_t column;
  };

  std::int64_t rows;
  std::int64_t columns;
  Steps from;
  Steps to;
};

// The side that is a caller's array, and so may be far from the caches. The other is a buffer.
enum class Cold : std::uint8_t { neither, from, to };

template <class T>
inline constexpr bool is_word = std::has_single_bit(sizeof(T)) && sizeof(T) <= 16;

// There must be at least two rows and two columns.
void transpose(const void* from, void* to, std::size_t word_bytes, const Transposition& matrix, Cold cold);

}  // namespace treefold::detail::cpu
