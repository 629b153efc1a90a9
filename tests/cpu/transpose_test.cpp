#include "treefold/cpu/transpose.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "support/random.hpp"

namespace treefold::test {
namespace {

using detail::cpu::Cold;
using detail::cpu::Transposition;

// Exactly the memory that a matrix spans, so that a sanitizer sees any access beyond it.
struct Storage {
  Storage(const Transposition& matrix, Transposition::Steps own_steps, std::int64_t own_word, Random& random)
      : steps(own_steps), word(own_word) {
    const std::int64_t down = (matrix.rows - 1) * steps.row;
    const std::int64_t right = (matrix.columns - 1) * steps.column;
    origin = -std::min<std::int64_t>(down, 0) - std::min<std::int64_t>(right, 0);
    bytes.resize((std::abs(down) + std::abs(right) + 1) * word);
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.between(0, 255));
  }

  std::uint8_t* at(std::int64_t row, std::int64_t column) {
    return &bytes[(origin + row * steps.row + column * steps.column) * word];
  }

  Transposition::Steps steps;
  std::int64_t word;
  std::int64_t origin;
  std::vector<std::uint8_t> bytes;
};

// Column by column, at times with gaps or backwards.
Transposition::Steps array_steps(std::int64_t rows, Random& random) {
  const std::int64_t near = random.chance(0.8) ? 1 : 2;
  const std::int64_t far = near * rows + (random.chance(0.5) ? 0 : random.between(1, 100));
  return {random.chance(0.2) ? -near : near, random.chance(0.2) ? -far : far};
}

TEST(CpuTranspose, MovesEveryWordAndNothingElse) {
  Random random(4);
  for (const std::int64_t word : {1, 2, 4, 8, 16}) {
    for (std::int64_t rows = 2; rows <= 27; ++rows) {
      for (std::int64_t columns = 2; columns <= 19; ++columns) {
        for (const Cold cold : {Cold::from, Cold::to}) {
          Transposition matrix = {rows, columns, array_steps(rows, random), {columns, 1}};
          if (cold == Cold::to) std::swap(matrix.from, matrix.to);
          Storage from(matrix, matrix.from, word, random);
          Storage to(matrix, matrix.to, word, random);
          Storage expected = to;
          for (std::int64_t i = 0; i < rows * columns; ++i)
            std::copy_n(from.at(i % rows, i / rows), word, expected.at(i % rows, i / rows));
          detail::cpu::transpose(from.at(0, 0), to.at(0, 0), word, matrix, cold);
          ASSERT_EQ(to.bytes, expected.bytes) << rows << " x " << columns << " words of " << word;
        }
      }
    }
  }
}

}  // namespace
}  // namespace treefold::test
