// What the plans of the three GPU strategies have in common. Plans are plain data, made on the host.
#pragma once

#include <cstdint>

#include "treefold/plan/divisor.hpp"
#include "treefold/plan/gpu_tuning.hpp"
#include "treefold/plan/lines.hpp"

namespace treefold::detail::gpu {

inline constexpr int vector_bytes = 16;
inline constexpr int sector_bytes = 32;  // the unit in which L2 is written

// A block may have this much shared memory without asking, and this much on every GPU if it asks.
inline constexpr int usual_shared_bytes = 48 << 10;
inline constexpr int most_shared_bytes = 64 << 10;

// A thread's consecutive items of one line in shared memory, followed by room for one accumulator.
// Its size is an odd number of vectors, so that neighbouring threads read different banks.
struct RunLayout {
  int item_bytes;
  int accumulator_bytes;
  int chunk_items;  // the fewest that fill whole vectors
  int items;
  int bytes;

  static constexpr RunLayout of(int item_bytes, int accumulator_bytes) {
    int chunk_items = 1;
    while (chunk_items * item_bytes % vector_bytes != 0) chunk_items *= 2;
    int items = chunk_items;
    while (2 * items * item_bytes <= run_target_bytes) items *= 2;
    const int vectors = divide_up(items * item_bytes + accumulator_bytes, vector_bytes) | 1;
    return {item_bytes, accumulator_bytes, chunk_items, items, vectors * vector_bytes};
  }
};

// How many accumulators a thread holds when it keeps its whole run in registers.
constexpr int register_items(int accumulator_bytes) {
  int items = 1;
  while (items < warp_size && 2 * items * accumulator_bytes <= run_target_bytes) items *= 2;
  return items;
}

// The same for a run of narrow integers that is only added up.
inline constexpr int packed_column_items = 64;

// An array as a planner needs to know it.
struct ArrayFacts {
  std::uintptr_t address = 0;
  int element_bytes = 0;  // 0 if the elements do not come from one array
  bool plain = false;     // whether an element is an item, bit for bit
};

enum class Algorithm : std::uint8_t { reduce, scan };

struct Request {
  Algorithm algorithm;
  RunLayout run;
  ArrayFacts in;
  ArrayFacts out;
  bool in_place = false;      // whether the output is one of the inputs
  bool of_indices = false;    // whether the source is a function of an index range
  bool mapped = false;        // whether it is any function, whose inputs the tiles could not copy as they are
  bool cuts_vectors = false;  // these two are as in TileTypes
  bool sums_packed = false;
};

struct Grid {
  int blocks;
  int threads;
  int shared_bytes;
  std::int64_t board_bytes;
};

// A line too long for one block is split into power-of-two pieces, whose totals form a tree on a board in
// global memory. A node of it is one total for each line of a block.
struct Split {
  int pieces;
  int radix_bits;
  int node_slots;            // 8 bytes each
  std::int64_t group_slots;  // for all the pieces of the same lines
};

// Block b fetches `bytes` of the input into L2, starting `first + b * step` bytes from its pointer, as far
// as those lie in [begin, end).
struct Prefetch {
  std::int64_t first;
  std::int64_t begin;
  std::int64_t end;
  std::int64_t step;  // in fixed point: rounded to bytes, it would drift by megabytes over a large grid
  int bytes;
};
inline constexpr int prefetch_fraction_bits = 8;

}  // namespace treefold::detail::gpu
