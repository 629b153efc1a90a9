// The OpenCL back end's constants. None can change a result.
#pragma once

#include <cstdint>

#include "opencl/facts.hpp"

namespace treefold::detail::opencl {

struct Tuning {
  // A run has this many bytes of accumulators, but from 4 to `most_run` of them.
  std::int64_t run_bytes = 64;
  std::int64_t most_run = 16;
  // The most work-items and local memory for a tile. With 1 there are no tiles.
  std::int64_t tile_group_size = 256;
  std::int64_t local_bytes = 32 << 10;
  // For every other kernel.
  std::int64_t group_size = 256;
  // How many work-items keep the device busy. Lines are cut into pieces until there are as many.
  std::int64_t busy_items = 1;
  // The most short lines for a work-item. With 0 they are taken as pieces.
  std::int64_t most_short_lines = 4;
  // How many work-items should carry a row of a tile together.
  std::int64_t carriers = 32;
  // Whether neighbouring work-items that take whole columns keep in step, so that they share sectors.
  bool keeps_step = true;
  // How many lines that lie side by side fill a memory transaction.
  std::int64_t wide_rows = 32;
  // The most runs in a piece, as powers of two: of lines that lie side by side, and of a segment.
  int side_by_side_run_bits = 16;
  int segment_run_bits = 2;
  // From so many elements up, a call is worth a program of its own.
  std::int64_t specialise_from = 1 << 18;
  // The keys that a work-item searches or sorts, and the bits that it sorts in a pass.
  // Work-items' shares are not coalesced, so on an H100 this is 4 times as fast as 64 keys and 4 bits.
  std::int64_t key_share = 8;
  int digit_bits = 3;
  // The most bits of a suspect's index that the record of faults holds.
  int suspect_bits = 31;
};

// A piece has at most 2^16 runs, which bounds a work-item's stack.
inline constexpr int most_run_bits = 16;

// `max_group_size` is the caller's limit, or 0.
Tuning tuning_for(const DeviceFacts& device, std::int64_t max_group_size);

}  // namespace treefold::detail::opencl
