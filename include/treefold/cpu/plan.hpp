// How the CPU shares out a call. Lines are grouped into panels of neighbours; a panel is walked in tiles, and
// cut into pieces only if there are too few panels to go round the threads.
#pragma once

#include <cstdint>
#include <string>

#include "treefold/cpu/tuning.hpp"
#include "treefold/plan/divisor.hpp"
#include "treefold/plan/lines.hpp"

namespace treefold::detail::cpu {

enum class Algorithm : std::uint8_t { reduce, scan };

enum class Strategy : std::uint8_t {
  runs,  // a vector holds neighbours in one line: for contiguous lines, and a few interleaved ones
  rows,  // a vector holds one position of neighbouring lines: for columns, and very short lines
};

enum class Stores : std::uint8_t { cached, past_caches };

struct Plan {
  Strategy strategy = Strategy::runs;
  int threads = 1;
  int panel_axis = 0;      // the axis of `Lines::across` from which a panel takes its lines
  std::int64_t width = 1;  // lines in a full panel
  std::int64_t panels = 0;
  std::int64_t panels_per_item = 1;  // how many uncut panels a thread takes at a time
  std::int64_t tile_length = 1;      // positions that are read at a time; a power of two
  std::int64_t tile_width = 1;       // lines that are read at a time: all of a panel, or one
  std::int64_t pieces = 1;           // in each panel
  std::int64_t piece_length = 0;     // a power of two, unless there is one piece
  Stores stores = Stores::cached;    // where the kernel and the alignment allow
};

// Whether the source finds elements by their position in `per_line`, as it does through an order or columns.
// Its patches must then stay as they are cut from a tile: neither flipped nor merged.
inline bool is_looked_up(const Axes& along) { return along.back().step.per_line != 0; }

struct Workload {
  Algorithm algorithm;
  std::int64_t element_bytes;  // of the widest type that the operator handles
  int threads;                 // the most to use; at least 1
};

// There must be at least one line.
Plan make_plan(const Lines& lines, const Workload& workload, const Tuning& tuning = {});

std::string to_string(const Plan& plan);

struct Panel {
  Offsets place;       // of its first line's first element
  std::int64_t width;  // lines
};

// Panels are numbered in the order of their lines.
Panel locate_panel(const Lines& lines, const Plan& plan, std::int64_t index);

}  // namespace treefold::detail::cpu
