// What the three GPU planners share: facts about an array, the board and the prefetch.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "treefold/plan/grid.hpp"

namespace treefold::detail::gpu {

inline constexpr int slot_bytes = 8;

inline int at_most(std::int64_t number, int limit) {
  return static_cast<int>(std::min<std::int64_t>(number, limit));
}
inline int floor_power_of_two(std::int64_t number) {
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(at_most(number, INT32_MAX))));
}

// Picks the input's or the output's member of Offsets.
using Operand = std::int64_t Offsets::*;

// Whether neighbouring lines lie closer together than a line's own elements do.
bool is_columnar(const Lines& lines, Operand operand);
// Whether lines are in short stretches, which lie side by side with their neighbours'.
bool stretches_interleave(const Lines& lines, const Request& request, const Tuning& tuning);
// Whether the array's elements are items that can be moved as aligned words.
bool is_plain(const ArrayFacts& array);
// Whether every line is adjacent elements that start at a vector's boundary.
bool vectors_fit(const Lines& lines, const ArrayFacts& array, Operand operand);

// Throws if a grid cannot have that many.
int checked_blocks(std::int64_t blocks, const Lines& lines);

// What one block takes.
struct PieceShape {
  int lines;
  std::int64_t positions;
  int radix_bits;
  double filled = 1;  // the share of its lines that exist, on average
};

// Whether the board of such pieces stays within its allowance.
bool board_is_small(const Request& request, const PieceShape& piece, const Tuning& tuning);
// How many tiles of this shape a reduction's piece needs, for the board to stay within its allowance.
int tiles_for_a_small_board(const Request& request, PieceShape tile, std::int64_t length,
                            const Tuning& tuning);

// How many nodes a line has on the board.
std::int64_t board_nodes(const Split& split);

// Fills in the rest of `split` from its pieces, and the size of the board from the grid's blocks.
void lay_out_board(const Request& request, const PieceShape& piece, const Tuning& tuning, Split& split,
                   Grid& grid);

// For blocks that each take `positions` of their lines, in the order of the input's memory.
Prefetch plan_prefetch(const Lines& lines, const Request& request, std::int64_t positions, int blocks,
                       std::int64_t lead);

// The blocks that take the first `bytes` of a scan's input fetch their own.
Prefetch plan_opening_prefetch(const Lines& lines, const Request& request, int blocks, std::int64_t bytes);

// Whether a scan has fewer than a warp's width of adjacent lines, whose items a tile can copy one by one as
// fast.
bool is_narrow(const Lines& lines, const Request& request);

// The axis of lines along which results are neighbours, if that is not the input's fastest, or else -1. Tiles
// that ignored it would write parts of sectors, each at its own time.
int written_axis(const Lines& lines, const Request& request, const Tuning& tuning);

}  // namespace treefold::detail::gpu
