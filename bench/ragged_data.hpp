// The ragged inputs that every back end's benchmark uses. They are the same on each run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace treefold::bench {

// 64 bits that look random, and depend only on `index`.
std::uint64_t random_bits(std::uint64_t index);

// Offsets from 0 to `elements`, which is below 2^31. The last segment takes what is left.
std::vector<std::int32_t> fixed_offsets(std::int64_t elements, std::int64_t length);
std::vector<std::int32_t> giant_offsets(std::int64_t elements);
// One segment in k is at least k long, up to a sixteenth of the elements: half have one, and the mean is
// about 15.
std::vector<std::int32_t> power_law_offsets(std::int64_t elements);

struct NamedOffsets {
  std::string name;
  std::vector<std::int32_t> offsets;
};

// Lengths of 4, 64 and 4096, one giant, and a power law.
std::vector<NamedOffsets> segment_mixes(std::int64_t elements);

// Uniform, from 0 to `groups` - 1.
std::vector<std::int32_t> random_keys(std::int64_t elements, std::int64_t groups);

enum class Sparsity : std::uint8_t {
  band_7,
  band_27,
  power_law,  // square, with random columns
  long_rows,  // of 4096 random columns, out of a sixteenth as many as there are entries
};
inline constexpr Sparsity every_sparsity[] = {Sparsity::band_7, Sparsity::band_27, Sparsity::power_law,
                                              Sparsity::long_rows};

// Each row's columns are sorted, and random ones may repeat.
struct CsrPattern {
  std::string name;
  std::int64_t rows;
  std::int64_t column_count;
  std::vector<std::int32_t> offsets;
  std::vector<std::int32_t> columns;
};

// It has exactly `entries`, which is from 2^12 to 2^31 - 1.
CsrPattern csr_pattern(Sparsity sparsity, std::int64_t entries);

}  // namespace treefold::bench
