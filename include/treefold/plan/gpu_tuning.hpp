// The CUDA back end's tuning constants. None of them can change a result.
#pragma once

#include <cstdint>

namespace treefold::detail::gpu {

inline constexpr int warp_size = 32;
inline constexpr int max_block_threads = 256;

// A thread's share of a tile. Six blocks then fill both the shared memory and the registers of a Hopper SM.
inline constexpr int run_target_bytes = 128;
// How much of a run in shared memory a thread holds in registers at once. More would cost resident blocks.
inline constexpr int part_target_bytes = 64;

// The blocks that an SM should hold, which caps the registers of a thread.
// With six, a float64 sum spills, which costs 17%.
constexpr int resident_row_blocks(int accumulator_bytes, bool associative) {
  if (accumulator_bytes > 8) return 4;
  return accumulator_bytes <= 4 || associative ? 6 : 5;
}
// Tiles that cut vectors up would spill with five, which costs 10 to 25%. The others lose 5% with four.
constexpr int resident_reduce_tile_blocks(int accumulator_bytes, bool cuts_vectors) {
  return accumulator_bytes <= 8 && !cuts_vectors ? 5 : 4;
}
constexpr int resident_scan_tile_blocks(int accumulator_bytes) {
  if (accumulator_bytes <= 4) return 6;
  return accumulator_bytes <= 8 ? 5 : 4;
}
inline constexpr int resident_register_blocks = 4;  // for the kernels that keep whole runs in registers
inline constexpr int resident_packed_blocks = 5;    // for columns of narrow integers
inline constexpr int resident_crosswise_blocks = 5;
inline constexpr int resident_presort_blocks = 6;
// A fifth makes the kernels for segments spill, which costs them 10 to 30%.
inline constexpr int resident_window_blocks = 4;

// A presort's tile. Twice this gains 2%, and would not fit 8-byte values on every GPU.
inline constexpr int presort_tile_bits = 13;

// The constants that the planners read. Tests change them to reach every strategy with small arrays.
struct Tuning {
  // Rows take lines from this many bytes up. Shorter ones would leave too much of a block's last warp idle,
  // which does not matter if there are only a few.
  std::int64_t row_min_bytes = 8192;
  int few_rows = 256;

  // A reduction of an index range gives each block more of it until there are fewer than twice this many.
  int index_blocks = 8192;

  // Columns take lines whose adjacent starts fill this many bytes.
  int column_min_bytes = 64;
  // A scan of 4-byte items with fewer lines in all would leave too much of each warp idle.
  int column_scan_lines = 24;
  // And they reduce lines up to this length in any layout, since L1 makes up for the stride.
  int strided_reduce_length = 4;
  // Lines are shared among more threads until there are this many. Twice or half of it is up to 11% slower.
  // Rows that are transposed want twice as many.
  int column_threads = 1 << 18;
  // However many there are, two share a line of this many runs, which is worth 2 to 13%.
  int shared_column_runs = 4;
  // Below this many blocks, a scan splits its lines too, at the price of waiting for earlier pieces.
  int column_scan_blocks = 2048;
  // A reduction splits them until it has this many.
  int column_reduce_blocks = 4096;

  // Smaller tiles keep more of a reduction's loads in flight, and make a scan wait for more totals.
  int reduce_tile_threads = 128;
  int scan_tile_threads = max_block_threads;
  // The width of a tile of strided columns. Wider reads memory better; taller needs fewer totals.
  int tile_column_bytes = 128;
  // From this many adjacent columns up, threads transpose in registers to avoid bank conflicts.
  int transposing_lines = 16;

  // Lines in stretches shorter than this go to tiles, which take their neighbours with them.
  int short_stretch_bytes = 64;

  // Sums that run across memory take a pass of their own from these sizes up. Shorter rows leave it mostly
  // idle, and tiles then use their sectors well enough.
  std::int64_t least_crosswise_elements = 1 << 20;
  int least_crosswise_rows = 3;
  int least_crosswise_length = 128;
  // How much of a column it reads at once. Half of this is 10% slower.
  int crosswise_row_bytes = 128;

  // Up to this length, where neighbouring lines' results lie matters as much as where their elements do.
  int short_written_length = 16;

  // A row's totals get a cache line each, so that a write does not queue behind the neighbours' polls. That
  // is worth 1% on an H200. Where a block has several lines, half of one is better by 4%.
  int row_node_bytes = 128;
  int tile_node_bytes = 64;
  // A scanned tile polls about this many totals at each level, or 8 for each line. With 32 for each of 8
  // lines, the polls cost 17%.
  int tile_polls = 64;
  // How far ahead of its blocks a scan fetches the input into L2. They then load in even times, and wait less
  // for each other: worth 4%. At 8 MiB it is evicted before use, and tiles and columns lose 2% by 4 MiB. A
  // reduction loses 12% by any, and a recurrence up to 6%.
  std::int64_t row_prefetch_bytes = 4 << 20;
  std::int64_t prefetch_bytes = 2 << 20;
  // The blocks of a row scan that take so much of the input's start fetch their own, while the kernel before
  // them ends: worth 4% at 16 MiB.
  std::int64_t opening_prefetch_bytes = 8 << 20;

  // Warps with windows of segments work apart, so a small block frees its memory soonest: worth 4%. But each
  // block takes a KiB from L1, and a gather would lose up to 15% by that.
  int window_warps = 2;
  int gather_window_warps = 4;
  // How many windows ahead a sparse product fetches its vector into L2: worth 20% for a band of 7.
  int vector_prefetch_windows = 1536;
  // As `row_node_bytes`, for a piece of a segment. It is worth 10% on one giant, and more gains nothing. Nor
  // does prefetching, a pause between polls, or reading three levels of totals at once.
  int segment_node_bytes = 32;

  // A grouping presorts values from this many bytes up, if a gather would otherwise fetch each so many times.
  // It is taken to find a value in L2 that it fetched within the same 2^gather_reach_bits elements.
  std::int64_t least_presort_bytes = 48 << 20;
  int presort_fetches = 5;
  int gather_reach_bits = 19;

  // The scratch memory allowed, in thousandths of the input, or of a scan's output if that is larger.
  int scratch_per_mille = 9;
};

}  // namespace treefold::detail::gpu
