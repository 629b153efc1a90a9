#include "ragged_data.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace treefold::bench {
namespace {

template <class LengthOf>
std::vector<std::int32_t> offsets_from(std::int64_t elements, const LengthOf& length_of) {
  std::vector<std::int32_t> offsets = {0};
  while (offsets.back() < elements)
    offsets.push_back(
        static_cast<std::int32_t>(std::min(offsets.back() + length_of(offsets.size()), elements)));
  return offsets;
}

// Near the corners the band stops moving, so that every row is full.
CsrPattern band(std::int64_t width, std::int64_t entries) {
  std::vector<std::int32_t> offsets = fixed_offsets(entries, width);
  const std::int64_t rows = std::ssize(offsets) - 1;
  std::vector<std::int32_t> columns(entries);
  for (std::int64_t row = 0; row < rows; ++row) {
    std::iota(columns.begin() + offsets[row], columns.begin() + offsets[row + 1],
              static_cast<std::int32_t>(std::clamp<std::int64_t>(row - width / 2, 0, rows - width)));
  }
  return {"band of " + std::to_string(width), rows, rows, std::move(offsets), std::move(columns)};
}

CsrPattern with_random_columns(std::string name, std::vector<std::int32_t> offsets,
                               std::int64_t column_count) {
  const std::int64_t rows = std::ssize(offsets) - 1;
  std::vector<std::int32_t> columns = random_keys(offsets.back(), column_count);
  for (std::int64_t row = 0; row < rows; ++row)
    std::sort(columns.begin() + offsets[row], columns.begin() + offsets[row + 1]);
  return {std::move(name), rows, column_count, std::move(offsets), std::move(columns)};
}

}  // namespace

std::uint64_t random_bits(std::uint64_t index) {
  std::uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

std::vector<std::int32_t> fixed_offsets(std::int64_t elements, std::int64_t length) {
  return offsets_from(elements, [&](std::uint64_t /*segment*/) { return length; });
}

std::vector<std::int32_t> giant_offsets(std::int64_t elements) { return fixed_offsets(elements, elements); }

std::vector<std::int32_t> power_law_offsets(std::int64_t elements) {
  return offsets_from(elements, [&](std::uint64_t segment) {
    const auto uniform = static_cast<std::int64_t>(random_bits(~segment) >> 32) + 1;
    return std::min((std::int64_t{1} << 32) / uniform, elements / 16 + 1);
  });
}

std::vector<NamedOffsets> segment_mixes(std::int64_t elements) {
  std::vector<NamedOffsets> mixes;
  for (const std::int64_t length : {4, 64, 4096})
    mixes.push_back({"length " + std::to_string(length), fixed_offsets(elements, length)});
  mixes.push_back({"one giant", giant_offsets(elements)});
  mixes.push_back({"power law", power_law_offsets(elements)});
  return mixes;
}

std::vector<std::int32_t> random_keys(std::int64_t elements, std::int64_t groups) {
  std::vector<std::int32_t> keys(elements);
  for (std::int64_t i = 0; i < elements; ++i)
    keys[i] = static_cast<std::int32_t>((random_bits(i) >> 32) * groups >> 32);
  return keys;
}

CsrPattern csr_pattern(Sparsity sparsity, std::int64_t entries) {
  if (sparsity == Sparsity::band_7) return band(7, entries);
  if (sparsity == Sparsity::band_27) return band(27, entries);
  if (sparsity == Sparsity::long_rows)
    return with_random_columns("rows of 4096", fixed_offsets(entries, 4096), entries / 16);
  std::vector<std::int32_t> offsets = power_law_offsets(entries);
  const std::int64_t rows = std::ssize(offsets) - 1;
  return with_random_columns("power law", std::move(offsets), rows);
}

}  // namespace treefold::bench
