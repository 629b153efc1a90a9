// How a GPU shares out segments of any lengths, which the host never sees.
//
// A segment is cut, from its own start, into pieces of 32 runs. Lay the segments end to end, each with one
// place more than its elements, and cut that into windows as long as a piece: a warp takes the pieces that
// start in one. So no warp has more than two pieces' worth of work. This is the merge path of Merrill and
// Garland, "Merge-based parallel sparse matrix-vector multiplication", 2016, with each cut moved to where the
// tree allows one.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "treefold/executor.hpp"
#include "treefold/plan/fault_record.hpp"
#include "treefold/plan/grid.hpp"
#include "treefold/plan/segments.hpp"

namespace treefold::detail::gpu {

// A warp's items in shared memory. A gap after each run's worth keeps lanes that are a run apart on different
// banks.
struct WindowLayout {
  int slot_bytes;
  int run_items;

  static constexpr WindowLayout of(int item_bytes) {
    return {round_up(item_bytes, 4), register_items(item_bytes)};
  }

  [[nodiscard]] constexpr int piece_items() const { return warp_size * run_items; }
  // Of items and offsets together. With a little more than a piece, most windows need one stage. Any more,
  // and a Hopper SM's 32 warps would take 32 KiB from the L1 that gathering needs.
  [[nodiscard]] constexpr int capacity() const { return piece_items() + piece_items() * 7 / 64; }
  // What a lane holds in registers at once. A segment that is no longer needs no other lane.
  [[nodiscard]] constexpr int part_items() const { return run_items < 8 ? run_items : 8; }

  // After the items and offsets comes a list of the longer segments, 16 bits each.
  [[nodiscard]] constexpr int list_at() const {
    return (capacity() + capacity() / run_items) * slot_bytes + 2 * 4;
  }
  [[nodiscard]] constexpr int bytes() const {
    return round_up(list_at() + 2 * (capacity() / (part_items() + 1)), vector_bytes);
  }
};

// The first piece that starts in a window or after it. In a reverse scan elements count from the end.
struct WindowStart {
  std::int64_t element;
  std::int64_t segment;  // where its start is among the offsets
  int piece;             // within the segment
};

// In the device's memory.
struct Windows {
  const WindowStart* starts;  // one more than there are windows
  const unsigned* spoilt;     // unless null, whether the offsets are bad, and the starts of no use
  FaultSink faults;
};

// Enough for any offsets. Throws if that is more than a grid can have.
int window_count(const Segments& segments, int piece_items);

// Checks the offsets and finds the windows, unless the segments' schedule has them, and then calls `queue`.
void with_windows(const Backend& backend, const Segments& segments, int piece_items,
                  const std::function<void(const Windows&)>& queue);

// Where features lie side by side, a team of warps shares a window. They load it together, in whole sectors,
// and then each takes one feature.
struct WindowPlan {
  Grid grid;
  Segments segments;  // with its steps turned round for a reverse scan
  Windows windows;
  int window_count;
  int team_bits;
  Divisor<int> teams;  // to a window
  int warp_bytes;      // of shared memory
  Split split;         // each feature has a board, which its segments share
  std::int64_t column_limit;
  int prefetch_windows;
  bool plain_in;
  bool plain_out;
  bool plain_product;  // whether the columns and the vector are dense, and the vector needs no conversion
};

inline constexpr int segment_radix_bits = 5;

struct WindowRequest {
  Algorithm algorithm;
  WindowLayout layout;
  int accumulator_bytes;
  ArrayFacts in;
  ArrayFacts out;
  ArrayFacts vector;  // of a product
};

// All but `windows`.
WindowPlan plan_windows(const Segments& segments, const WindowRequest& request, const Tuning& tuning = {});

// An array's `natural` values are in range if they are below this: a negative int32 reads as 2^31 or more.
inline std::int64_t natural_limit(const IndexArray& array, std::int64_t limit) {
  constexpr std::int64_t first_negative = std::int64_t{1} << 31;
  return array.dtype == DType::int32 && limit > first_negative ? first_negative : limit;
}

std::string to_string(const WindowPlan& plan);

}  // namespace treefold::detail::gpu
