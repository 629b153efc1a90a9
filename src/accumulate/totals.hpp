// The operators' arithmetic on the host, over rows of kept totals: one total for each line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "bytes.hpp"
#include "treefold/plan/job.hpp"

namespace treefold::detail {

// Whether totals may be joined in any grouping, so that a piece of any length needs only one.
inline bool joins_freely(const Job& job) {
  return line_order(job) == LineOrder::free || finds_position(job.op);
}

std::size_t total_bytes(const Job& job);

Bytes combine_totals(const Job& job, std::span<const std::byte> earlier, std::span<const std::byte> later);

// For totals whose positions, if they have any, count from `first`.
void move_positions(const Job& job, std::span<std::byte> totals, std::int64_t first);

// Writes the results to `job.out`, a dense array on the host.
void finish_totals(const Job& job, std::span<const std::byte> totals);

// Number by number, with no padding and one NaN, so that every device's totals give the same bytes.
void write_totals(const Job& job, std::span<const std::byte> totals, ByteWriter& writer);
Bytes read_totals(const Job& job, std::int64_t lines, ByteReader& reader);

}  // namespace treefold::detail
