// The CPU back end's tuning constants. None of them can change a result.
#pragma once

#include <cstdint>

namespace treefold::detail::cpu {

// Writing a result past the caches saves reading its memory first. Where that has not been measured to pay,
// this is larger than any result.
extern const std::int64_t smallest_result_past_caches;

// Bytes are counted in the widest of an operator's value, accumulator and output types.
struct Tuning {
  // Waking a thread costs about as much as this many elements.
  std::int64_t elements_per_thread = 1 << 15;
  // More items even out threads of unequal speed; fewer keep each thread's reads in long streams.
  std::int64_t items_per_thread = 8;

  // One step along a line. Its buffers should fit the first-level cache.
  std::int64_t run_bytes = 16 << 10;
  // A line that cuts across memory takes steps up to this long, to use more of each cache line that it loads.
  std::int64_t transposed_run_bytes = 128 << 10;
  // Shorter lines cost more to start than to transpose, so they go side by side in rows.
  std::int64_t shortest_reduced_run = 24;
  std::int64_t shortest_scanned_run = 32;
  std::int64_t shortest_gathered_run = 64;  // for lines that are not contiguous

  // Lines that a scan takes together when it must transpose one side.
  std::int64_t crossed_lines = 16;

  // Fewer lines than this leave a vector part empty, so each is gathered into a run of its own.
  std::int64_t fewest_lines_in_row = 8;
  // Long rows stream well from memory, but a thread keeps about log2(length) rows of totals.
  std::int64_t row_bytes = 8 << 10;
  // Rows are cut down to this to give each thread a panel of its own.
  std::int64_t narrowest_row_bytes = 1 << 10;
  // A panel that is gathered position by position is read many times, so it should fit the first-level cache.
  std::int64_t gathered_panel_bytes = 16 << 10;
  // Narrow rows are read many at a time, to spread the cost of starting a copy.
  std::int64_t most_rows_in_tile = 512;
  // A panel of fewer elements is mostly overhead, so it takes its lines from another axis.
  std::int64_t smallest_panel = 48;

  // A piece of a scan is read twice, the second time from the second-level cache.
  std::int64_t scanned_piece_bytes = 128 << 10;
  // Each piece leaves one total for each line. With this many positions for each byte of one, those stay
  // under 1% of even a one-byte input.
  std::int64_t piece_length_per_byte = 128;

  std::int64_t uncached_result_bytes = smallest_result_past_caches;

  // Short segments are read this much at a time.
  std::int64_t batch_bytes = 8 << 10;
  // A counting sort writes to a cache line for each group. With more than these it goes by way of buckets.
  std::int64_t groups_in_one_pass = 1 << 12;
  std::int64_t most_buckets = 1 << 9;
};

// How a reduction reads a run. The hardware's prefetcher stops at the end of a page, so reading several pages
// side by side gains 25% from memory on a Xeon and 6% on Zen 3, where asking for the memory ahead loses. On
// Zen 5 that takes 1.5 times as long as asking ahead.
enum class ReadOrder : std::uint8_t { pages_side_by_side, one_prefetched_stream };
extern const ReadOrder fastest_read_order;  // for this processor

// What the kernels hold in registers, and so need at compile time.
inline constexpr int packs_per_scanned_run = 8;
inline constexpr int rows_per_reduced_step = 8;
inline constexpr int rows_per_scanned_step = 4;
// Pages that are read side by side.
inline constexpr int page_bytes = 4096;
inline constexpr int reduced_streams = 4;
// How far ahead a single stream asks for memory.
inline constexpr int prefetch_bytes = 2048;
// How far ahead each of a step's rows does. A scan down columns gains a quarter on Zen 5.
inline constexpr int row_prefetch_bytes = 1024;
// A transposing copy takes this many rows at a time. More would compete for one set of the cache.
inline constexpr int transposed_rows = 8;
// A loop that converts fewer elements is mostly overhead.
inline constexpr int shortest_converted_stretch = 8;
// argmin and argmax find the best stretch of this many elements with vectors, and then search only that.
inline constexpr int searched_stretch = 128;

// Offsets and keys are widened this many at a time, so that no kernel depends on their type.
inline constexpr int segments_per_batch = 256;
inline constexpr int keys_per_step = 512;
// Starting a segment costs about as much as this many elements.
inline constexpr int elements_per_segment = 8;
// A shorter segment of floats is reduced one element at a time.
inline constexpr int shortest_segment_in_vectors = 64;
// How far ahead scattered rows of features are asked for.
inline constexpr int prefetched_rows = 16;

// A sparse product's batches need no buffer, so they can be long.
inline constexpr int sparse_batch_bytes = 1 << 20;
// If a batch's columns span more of x than this, x is asked for some entries ahead. With random columns that
// gains 15% to 30% on a Xeon; a band's part of x is in the cache already.
inline constexpr int widest_band_bytes = 1 << 20;
inline constexpr int prefetched_entries = 32;

// A dense product adds up blocks of this many entries of each row, or of this many columns.
inline constexpr int entries_per_block = 2048;
inline constexpr int columns_per_block = 16;
// How far ahead it asks for a narrow matrix, which gains 20% to 40% from memory. A smaller matrix than the
// second may well be in a cache, where asking can halve the speed.
inline constexpr int product_prefetch_bytes = 8 << 10;
inline constexpr int cached_matrix_bytes = 8 << 20;

}  // namespace treefold::detail::cpu
