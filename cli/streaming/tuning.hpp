// Streaming's constants. None of them can change a result.
#pragma once

#include <chrono>
#include <cstdint>

namespace treefold::cli::tuning {

inline constexpr std::int64_t default_budget = 128 << 20;
inline constexpr std::int64_t least_budget = 1 << 10;

// Buffers: one for each thread that fills or empties them, and one more to even out their paces.
inline constexpr int most_readers = 2;
inline constexpr int input_slots = most_readers + 2;
inline constexpr int result_slots = 3;

// Reading through a gap up to this long is cheaper than another call. Such a read passes through a buffer.
inline constexpr std::int64_t longest_gap_read = 4 << 10;
inline constexpr std::int64_t sieve_bytes = 128 << 10;

// What the planner weighs. The unit is the time to read one byte from the page cache.
inline constexpr double read_cost = 16 << 10;   // a call; more than it takes there, as a disk must also seek
inline constexpr double write_cost = 32 << 10;  // a call
inline constexpr double gap_byte_cost = 8;  // it will be read again, from the disk if the cache is too small
inline constexpr double sieved_run_cost = 32;
inline constexpr double chunk_cost = 64 << 10;  // passing it from thread to thread
inline constexpr double cpu_call_cost = 16 << 10;
inline constexpr double device_call_cost = 512 << 10;
inline constexpr double calls_per_strand = 8;  // as its chunks start at no round offset
inline constexpr double total_cost = 128;      // taking in one line's total from one chunk
inline constexpr double message_cost = 256 << 10;
// A chunk larger than the caches is slower to work on, so each doubling past this size must gain this part.
// On an EPYC, summing a cached file in chunks of 1 MiB took 30% less processor time than in chunks of 4 MiB.
inline constexpr double cached_chunk_bytes = 1 << 20;
inline constexpr double cost_of_doubling = 0.1;
// A pipe is held in memory, if it may be, where streaming would cost this many times a plain read.
inline constexpr double worst_slowdown = 50;

// An accumulator's size apart from its totals.
inline constexpr double accumulator_bytes = 4 << 10;

inline constexpr std::chrono::milliseconds progress_delay(500);
inline constexpr std::chrono::milliseconds progress_interval(100);

}  // namespace treefold::cli::tuning
