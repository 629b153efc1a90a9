// The general GPU strategy: a block stages a tile of lines in shared memory. A tile holds
//   short lines    each fits one thread's run, and there are hundreds or thousands
//   whole lines    each takes several runs, and there are as many as fit
//   split lines    a piece of one row, or of up to 32 adjacent columns
// Shared memory always holds a tile line by line. A Walk says how threads carry it there from an array, or
// back, in the order of that array's memory.
#pragma once

#include <cstdint>
#include <string>

#include "treefold/plan/grid.hpp"

namespace treefold::detail::gpu {

// What a thread moves in one step of a walk. Those that move a chunk come first.
enum class Grain : std::uint8_t {
  vector,      // a chunk that is adjacent and aligned in the array too
  shifted,     // a chunk that is adjacent there, and is cut from the two vectors that it straddles
  dealt,       // a vector of a tile that has no gaps in the array, whose items belong to the lines in turn
  transposed,  // a chunk whose items are strided in the array
  item,        // one item, copied as it is
  converted,   // one item, through the source or the sink
  scattered,   // the same, along a line of several axes
};

TREEFOLD_INLINE constexpr bool is_cut(Grain grain) {
  return grain == Grain::shifted || grain == Grain::dealt;
}

// Asynchronous copies come in no smaller size. Items of at least this size gain nothing from being shifted,
// and in a scan, which has fewer registers, nothing from being dealt on their way in.
inline constexpr int least_copy_bytes = 4;

// Threads take their steps this many at a time.
inline constexpr int walk_batch = 8;

// Where results are neighbours along a tile's outer axis, a warp finishes this many inner lines from each of
// eight outer ones, and so writes whole sectors.
inline constexpr int written_group = 4;

// In elements of an array.
struct WalkSteps {
  std::int64_t stride;  // of a strand
  std::int64_t inner;
  std::int64_t position;
  std::int64_t outer;
};

// A strand's step along a line of two axes, which then needs no division.
struct TwoAxisStep {
  int extent;  // of the faster axis; 0 if the line has more
  int within;  // how far the step goes along that
  std::int64_t offset;
  std::int64_t wrap;  // added to that where the faster axis starts again
};

// A tile's lines form a grid, outer by inner. Threads form a box, inner by position by outer, that covers
// `inner` once and steps along the other two. One thread's steps in the busier direction are a strand.
struct Walk {
  Grain grain;
  bool plain;       // whether items may be copied as aligned words
  int inner_digit;  // which digit of the thread's index, lowest first, gives each coordinate
  int position_digit;
  int outer_digit;
  Divisor<int> first_base;  // for the dealt grain, the number of lines
  Divisor<int> second_base;
  int threads;
  int unit_items;     // 1, or a chunk's
  int box_positions;  // the size of the box
  int box_outer;
  int position_end;  // strands start below these
  int outer_end;
  Divisor<int> stride;  // of a strand, in lines or positions
  int position_stride;  // the same in positions, which is 0 if strands cross lines
  int line_stride;      // in bytes of shared memory, if they do
  int slot_stride;      // in bytes of shared memory, if every step is as long; else 0
  // The offsets at which a shifted chunk's two vectors lie within the array.
  std::int64_t first_safe;
  std::int64_t last_safe;
  WalkSteps array;
  WalkSteps second;  // the same for a second input
  TwoAxisStep scattered;
};

// One digit of a block's index.
struct BlockDigit {
  Divisor<int> base;
  Offsets step;
};

// One axis of a line that has several.
struct LineDigit {
  Divisor<std::int64_t> base;
  Offsets step;
};

struct TilePlan {
  Grid grid;
  Split split;

  std::int64_t length;
  int tiles_in_piece;  // which a block takes one after another; above 1 only to keep a reduction's board
                       // small
  int positions;       // of a line in one tile
  Divisor<int> runs;   // the same in runs
  int line_bytes;      // from line to line in shared memory
  int totals_at;       // where in shared memory each line has `totals_per_line` more accumulators
  int totals_per_line;

  Divisor<int> inner_lines;
  int outer_lines;
  Divisor<int> written_lines;  // `outer_lines` if `written_group` applies, else 1
  int last_inner_lines;        // in the tiles at the edge
  int last_outer_lines;
  Axis inner;
  Axis outer;
  Offsets origin;

  Walk load;
  Walk store;
  Prefetch prefetch;

  // Which of the block's digits, if any, counts pieces, groups of inner lines and groups of outer lines.
  int piece_digit;
  int inner_digit;
  int outer_digit;
  int block_digits;
  int line_digits;  // they follow the block's; 0 for a line of one axis
  union Digit {
    BlockDigit block;
    LineDigit line;
  } digits[max_rank + 1];
};

// Whether tiles would load these lines of narrow items as vectors, where the other strategies would not.
bool tiles_load_better(const Lines& lines, const Request& request, const Tuning& tuning = {});

TilePlan plan_tiles(const Lines& lines, const Request& request, const Tuning& tuning = {});

std::string to_string(const TilePlan& plan);

}  // namespace treefold::detail::gpu
