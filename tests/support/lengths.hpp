// Mixes of line lengths. A GPU cuts a line into runs of 8 to 32 elements, pieces of 256 to 1024, and groups
// of 32 and 1024 pieces, and gives each warp about a piece of elements and lines. These straddle all of
// those.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

namespace treefold::test {

struct Lengths {
  std::string name;  // for reports
  std::vector<std::int64_t> each;

  Lengths() = default;
  Lengths(std::initializer_list<std::int64_t> listed);
  Lengths(std::string title, std::vector<std::int64_t> lengths);

  [[nodiscard]] std::int64_t count() const { return std::ssize(each); }
  [[nodiscard]] std::int64_t total() const;
  // One more than there are lines.
  [[nodiscard]] std::vector<std::int64_t> offsets(std::int64_t first = 0) const;

  friend Lengths operator+(Lengths earlier, const Lengths& later);
};

Lengths repeated(std::int64_t length, std::int64_t times);
// Each length once, rising.
Lengths every_length(std::int64_t shortest, std::int64_t longest);
Lengths uniform_lengths(std::int64_t lines, std::int64_t shortest, std::int64_t longest,
                        std::uint64_t seed = 1);
// A line is longer than n with a chance of about 1 / n.
Lengths power_law(std::int64_t lines, std::int64_t longest, std::uint64_t seed = 1);
// Each power of two in the range, and its two neighbours.
Lengths around_powers(std::int64_t lowest, std::int64_t highest);
Lengths shuffled(Lengths lengths, std::uint64_t seed = 1);

// Fewer than 128 lines and about 2000 elements: empty, short and long ones.
Lengths short_mix(std::uint64_t seed = 1);
// Each has at most some 70,000 elements.
std::vector<Lengths> length_mixes();

}  // namespace treefold::test
