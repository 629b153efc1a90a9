#include "treefold/cpu/transpose.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <type_traits>
#include <utility>

#include "treefold/core/order.hpp"
#include "treefold/cpu/scratch.hpp"
#include "treefold/cpu/tuning.hpp"
#include "treefold/plan/divisor.hpp"

namespace treefold::detail::cpu {
namespace {

// Shuffles are cheapest within 16 bytes, so a wider vector would gain little.
using Four [[gnu::vector_size(16)]] = std::uint32_t;
using Two [[gnu::vector_size(16)]] = std::uint64_t;

TREEFOLD_HOST_INLINE void transpose_square(Two* square) {
  const Two first = __builtin_shufflevector(square[0], square[1], 0, 2);
  square[1] = __builtin_shufflevector(square[0], square[1], 1, 3);
  square[0] = first;
}

TREEFOLD_HOST_INLINE void transpose_square(Four* square) {
  const auto lower = [](Four a, Four b) { return Two(__builtin_shufflevector(a, b, 0, 4, 1, 5)); };
  const auto upper = [](Four a, Four b) { return Two(__builtin_shufflevector(a, b, 2, 6, 3, 7)); };
  Two pairs[] = {lower(square[0], square[1]), lower(square[2], square[3]), upper(square[0], square[1]),
                 upper(square[2], square[3])};
  transpose_square(pairs);
  transpose_square(pairs + 2);
  TREEFOLD_UNROLL
  for (int i = 0; i < 4; ++i) square[i] = Four(pairs[i]);
}

// `from` has `count` stretches of `length` words, and `to` gets `length` stretches of `count`.
template <class Vector, int count, int length>
TREEFOLD_HOST_INLINE void transpose_block(const std::byte* from, std::int64_t from_pitch, std::byte* to,
                                          std::int64_t to_pitch) {
  constexpr int word_bytes = sizeof(Vector{}[0]);
  Vector square[sizeof(Vector) / word_bytes] = {};
  TREEFOLD_UNROLL
  for (int i = 0; i < count; ++i) {
    if constexpr (length * word_bytes == sizeof(Vector)) {
      std::memcpy(&square[i], from + i * from_pitch, sizeof(Vector));
    } else {
      std::uint64_t half = 0;
      std::memcpy(&half, from + i * from_pitch, sizeof(half));
      square[i] = Vector(Two{half, 0});
    }
  }
  transpose_square(square);
  TREEFOLD_UNROLL
  for (int i = 0; i < length; ++i) {
    const Vector stretch = square[i];
    std::memcpy(to + i * to_pitch, &stretch, std::size_t{count} * word_bytes);
  }
}

// One side of a copy, with steps in bytes.
template <class Byte>
struct Side {
  Byte* first;
  std::int64_t down;
  std::int64_t right;

  [[nodiscard]] Side at(std::int64_t row, std::int64_t column) const {
    return {first + row * down + column * right, down, right};
  }
};

// Asks for memory at the pace that a band is copied.
struct Lookahead {
  const std::byte* next;
  std::int64_t bytes_per_column;
};

// Which side has the words of a column next to each other, while the other has those of a row.
enum class Compact : std::uint8_t { neither, from, to };

template <int word_bytes>
using VectorOf = std::conditional_t<word_bytes == 4, Four, Two>;

// A vector's width of some rows. Where blocks do not fit, the last overlaps the one before.
template <int word_bytes, Compact compact, int rows>
TREEFOLD_HOST_INLINE void copy_blocks(Side<const std::byte> from, Side<std::byte> to) {
  constexpr int side = 16 / word_bytes;
  constexpr int height = rows >= side ? side : 2;
  if constexpr (compact == Compact::from) {
    transpose_block<VectorOf<word_bytes>, side, height>(from.first, from.right, to.first, to.down);
  } else {
    transpose_block<VectorOf<word_bytes>, height, side>(from.first, from.down, to.first, to.right);
  }
  if constexpr (rows > height) {
    constexpr int rest = rows - height == 3 && side == 4 ? 4 : std::max(rows - height, 2);
    copy_blocks<word_bytes, compact, rest>(from.at(rows - rest, 0), to.at(rows - rest, 0));
  }
}

// From two to `transposed_rows` rows, column by column.
template <int word_bytes, Compact compact, int rows = transposed_rows>
void copy_band(Side<const std::byte> from, Side<std::byte> to, std::int64_t wanted_rows, std::int64_t columns,
               Lookahead ahead) {
  if constexpr (rows > 2) {
    if (wanted_rows < rows)
      return copy_band<word_bytes, compact, rows - 1>(from, to, wanted_rows, columns, ahead);
  }
  if constexpr (compact != Compact::neither) {
    // Said again so that the compiler knows.
    (compact == Compact::from ? from.down : to.down) = word_bytes;
    (compact == Compact::from ? to.right : from.right) = word_bytes;
    constexpr int side = 16 / word_bytes;
    for (; columns >= side; columns -= side, from = from.at(0, side), to = to.at(0, side)) {
      TREEFOLD_UNROLL
      for (int byte = 0; byte < rows * 16; byte += cache_line_bytes) __builtin_prefetch(ahead.next + byte);
      ahead.next += side * ahead.bytes_per_column;
      copy_blocks<word_bytes, compact, rows>(from, to);
    }
  }
  for (; columns > 0; --columns, from = from.at(0, 1), to = to.at(0, 1)) {
    TREEFOLD_UNROLL
    for (int row = 0; row < rows; ++row) std::memcpy(to.at(row, 0).first, from.at(row, 0).first, word_bytes);
  }
}

// A narrow matrix is one stretch of memory, which the processor stops fetching while the kernels run. So each
// band asks for its share of the next such stretch.
template <class Byte>
Lookahead after(Side<Byte> array, const Transposition& matrix, std::int64_t band, std::int64_t bands) {
  if (std::abs(array.right) > 2 * matrix.rows * std::abs(array.down)) return {array.first, 0};
  const std::int64_t share = array.right / bands;
  return {array.first + matrix.columns * (array.right + band * share), share};
}

template <int word_bytes, Compact compact>
void copy_bands(Side<const std::byte> from, Side<std::byte> to, const Transposition& matrix, Cold cold) {
  const auto bands = divide_up<std::int64_t>(matrix.rows, transposed_rows);
  for (std::int64_t band = 0; band < bands; ++band) {
    const std::int64_t bottom = std::min((band + 1) * transposed_rows, matrix.rows);
    const std::int64_t top = std::min(band * transposed_rows, bottom - 2);
    Lookahead ahead = {from.first, 0};
    if (cold == Cold::from) ahead = after(from, matrix, band, bands);
    if (cold == Cold::to) ahead = after(to, matrix, band, bands);
    copy_band<word_bytes, compact>(from.at(top, 0), to.at(top, 0), bottom - top, matrix.columns, ahead);
  }
}

template <int word_bytes>
void transpose_words(const void* source, void* destination, Transposition matrix, Cold cold) {
  // Bands are to run along the longer way, unless both ways are long.
  if (matrix.columns < std::min<std::int64_t>(matrix.rows, transposed_rows)) {
    std::swap(matrix.rows, matrix.columns);
    std::swap(matrix.from.row, matrix.from.column);
    std::swap(matrix.to.row, matrix.to.column);
  }
  Side<const std::byte> from = {static_cast<const std::byte*>(source), matrix.from.row * word_bytes,
                                matrix.from.column * word_bytes};
  Side<std::byte> to = {static_cast<std::byte*>(destination), matrix.to.row * word_bytes,
                        matrix.to.column * word_bytes};
  if (from.down == -word_bytes || to.down == -word_bytes) {
    from = {from.at(matrix.rows - 1, 0).first, -from.down, from.right};
    to = {to.at(matrix.rows - 1, 0).first, -to.down, to.right};
  }
  if constexpr (word_bytes == 4 || word_bytes == 8) {
    if (from.down == word_bytes && to.right == word_bytes)
      return copy_bands<word_bytes, Compact::from>(from, to, matrix, cold);
    if (to.down == word_bytes && from.right == word_bytes)
      return copy_bands<word_bytes, Compact::to>(from, to, matrix, cold);
  }
  copy_bands<word_bytes, Compact::neither>(from, to, matrix, cold);
}

}  // namespace

void transpose(const void* from, void* to, std::size_t word_bytes, const Transposition& matrix, Cold cold) {
  switch (word_bytes) {
    case 1: return transpose_words<1>(from, to, matrix, cold);
    case 2: return transpose_words<2>(from, to, matrix, cold);
    case 4: return transpose_words<4>(from, to, matrix, cold);
    case 8: return transpose_words<8>(from, to, matrix, cold);
    default: return transpose_words<16>(from, to, matrix, cold);
  }
}

}  // namespace treefold::detail::cpu
