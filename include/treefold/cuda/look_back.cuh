// How the pieces of a split line meet. Each block publishes its piece's total on the board; the last piece
// of each group of `radix` also publishes the group's, and so on up. A block waits only for totals, never for
// another's prefix, so the longest chain of waits is the height of that tree.
//
// A block waits only for blocks of a lower index, and relies on the GPU starting those no later than itself.
// So does the look-back of Merrill and Garland, "Single-pass parallel prefix scan with decoupled look-back".
#pragma once

#include <cstdint>

#include "treefold/cuda/board.hpp"
#include "treefold/cuda/warp_tree.cuh"
#include "treefold/plan/grid.hpp"

namespace treefold::detail::gpu {

// One line's totals on the board. Every slot bears the stamp, so no fence has to order them.
template <class Accumulator>
class BoardLine {
 public:
  static constexpr int words = Words<Accumulator>::count;
  struct Seen {
    std::uint64_t slot[words];
  };

  TREEFOLD_DEVICE BoardLine(const Board& board, const Split& layout, int group, int line)
      : slots_(board.slots + group * layout.group_slots + line * words),
        node_slots_(layout.node_slots),
        stamp_(board.stamp) {}

  TREEFOLD_DEVICE void publish(unsigned node, const Accumulator& total) const {
    const auto parts = Words<Accumulator>::of(total);
#pragma unroll
    for (int k = 0; k < words; ++k) store_relaxed(at(node) + k, std::uint64_t{stamp_} << 32 | parts.word[k]);
  }

  TREEFOLD_DEVICE void prefetch(unsigned node) const { prefetch_to_l2(at(node)); }

  [[nodiscard]] TREEFOLD_DEVICE Seen peek(unsigned node) const {
    Seen seen;
#pragma unroll
    for (int k = 0; k < words; ++k) seen.slot[k] = load_relaxed(at(node) + k);
    return seen;
  }

  // `seen` is an earlier peek at the node.
  [[nodiscard]] TREEFOLD_DEVICE Accumulator await(unsigned node, Seen seen) const {
    for (;; seen = peek(node)) {
      Words<Accumulator> parts;
      bool written = true;
#pragma unroll
      for (int k = 0; k < words; ++k) {
        written &= static_cast<std::uint32_t>(seen.slot[k] >> 32) == stamp_;
        parts.word[k] = static_cast<std::uint32_t>(seen.slot[k]);
      }
      if (written) return parts.value();
    }
  }

 private:
  [[nodiscard]] TREEFOLD_DEVICE std::uint64_t* at(unsigned node) const {
    return slots_ + std::uint64_t{node} * node_slots_;
  }

  std::uint64_t* slots_;
  unsigned node_slots_;
  std::uint32_t stamp_;
};

// A piece's ancestor at one level of the tree. The board holds the levels one after another, each without
// its last node, which nothing reads.
struct Ancestor {
  unsigned index;  // among its line's nodes of this level
  unsigned level_nodes;
  unsigned level_start;
  // Segments share a board. A whole node's place in its level is its first element over its length, which no
  // other has.
  unsigned line_start = 0;

  [[nodiscard]] TREEFOLD_DEVICE unsigned node_of(unsigned sibling) const {
    return level_start + line_start + sibling;
  }
  [[nodiscard]] TREEFOLD_DEVICE unsigned node() const { return node_of(index); }
  [[nodiscard]] TREEFOLD_DEVICE Ancestor parent(int radix_bits) const {
    return {index >> radix_bits, level_nodes >> radix_bits, level_start + level_nodes,
            line_start >> radix_bits};
  }
};

// A thread's place in the look-back. `radix` neighbouring threads serve a line, one for each sibling in a
// group.
struct Seat {
  int piece;
  int group;  // shared by the blocks of the same lines
  int line;   // within the block
  bool active;

  // Whether this is the one thread that should write the line's result after a reduction.
  [[nodiscard]] TREEFOLD_DEVICE bool holds_total(const Split& split, int radix_bits) const {
    return active && piece == split.pieces - 1 && (thread_index() & ((1 << radix_bits) - 1)) == 0;
  }
};

// A node that is not in L2 would make the first poll, and so every later piece, wait for main memory. So a
// block fetches its own as it starts, and the first of each group fetches the group's.
template <class Accumulator>
TREEFOLD_DEVICE void prefetch_nodes(const BoardLine<Accumulator>& totals, Ancestor ancestor, int radix_bits) {
#pragma unroll 1
  for (; ancestor.level_nodes > ancestor.index; ancestor = ancestor.parent(radix_bits)) {
    totals.prefetch(ancestor.node());
    if ((ancestor.index & ((1U << radix_bits) - 1)) != 0) return;
  }
}

template <class Accumulator>
TREEFOLD_DEVICE void prefetch_nodes(const Board& board, const Split& split, int radix_bits,
                                    const Seat& seat) {
  if (!seat.active || (thread_index() & ((1 << radix_bits) - 1)) != 0) return;
  prefetch_nodes(BoardLine<Accumulator>(board, split, seat.group, seat.line),
                 {static_cast<unsigned>(seat.piece), static_cast<unsigned>(split.pieces - 1), 0}, radix_bits);
}

// Whole warps must call this, with the piece's total. A scan gets, in `earlier`, one total for each set bit
// of the piece's index, smallest block first. A reduction gets back the line's total, in its last piece.
// `most_levels` are read at once: the upper ones are usually ready, and each read is a trip to L2.
template <Algorithm algorithm, int most_levels = 3, class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator climb(const Operator& op, const BoardLine<Accumulator>& totals, Ancestor ancestor,
                                  bool last_piece, int radix_bits, bool active, Accumulator total,
                                  Accumulator* earlier) {
  using Totals = BoardLine<Accumulator>;
  constexpr int batch = Totals::words <= 2 ? most_levels : 1;
  const unsigned last_member = (1U << radix_bits) - 1;
  const unsigned member = threadIdx.x & last_member;
  bool publishes = !last_piece;  // while `total` is the whole of the ancestor's
  if (publishes && active && member == 0) totals.publish(ancestor.node(), total);

  const auto climbs = [&] {
    const bool closes_group = publishes && (ancestor.index & last_member) == last_member;
    return ancestor.index != 0 && (algorithm == Algorithm::scan || last_piece || closes_group);
  };
  const auto has_sibling = [&](const Ancestor& of) { return active && member < (of.index & last_member); };
  const auto sibling = [&](const Ancestor& of) { return of.node_of((of.index & ~last_member) + member); };

  while (climbs()) {
    typename Totals::Seen seen[batch] = {};
    Ancestor ahead = ancestor;
#pragma unroll
    for (int level = 0; level < batch; ++level, ahead = ahead.parent(radix_bits)) {
      if (has_sibling(ahead)) seen[level] = totals.peek(sibling(ahead));
    }
#pragma unroll
    for (int level = 0; level < batch; ++level) {
      if (!climbs()) break;
      const unsigned own = ancestor.index & last_member;
      if (member > own) total = op.neutral();
      if (has_sibling(ancestor)) total = totals.await(sibling(ancestor), seen[level]);
#pragma unroll
      for (int bit = 0; bit < lane_bits; ++bit) {
        if (bit == radix_bits) break;
        const Accumulator other = join_lanes(op, total, 1 << bit, lane_index());
        if (algorithm == Algorithm::scan && (own >> bit & 1) != 0) {
          if (active && member == own) *earlier = other;
          ++earlier;
        }
      }
      publishes &= own == last_member;
      ancestor = ancestor.parent(radix_bits);
      if (publishes && active && member == 0) totals.publish(ancestor.node(), total);
    }
  }
  return total;
}

// The same for lines of one length, which have a board each.
template <Algorithm algorithm, int most_levels = 3, class Operator, class Accumulator>
TREEFOLD_DEVICE Accumulator look_back(const Operator& op, const Board& board, const Split& split,
                                      int radix_bits, const Seat& seat, Accumulator total,
                                      Accumulator* earlier = nullptr) {
  if (!__any_sync(whole_warp, seat.active)) return total;
  const Ancestor piece = {static_cast<unsigned>(seat.piece), static_cast<unsigned>(split.pieces - 1), 0};
  return climb<algorithm, most_levels>(op, BoardLine<Accumulator>(board, split, seat.group, seat.line), piece,
                                       piece.index == piece.level_nodes, radix_bits, seat.active, total,
                                       earlier);
}

// A scan's look-back in two halves, so that a block can do other work while the totals arrive.
template <class Operator, class Accumulator>
TREEFOLD_DEVICE void publish_piece(const Operator& op, const Board& board, const Split& split, int radix_bits,
                                   const Seat& seat, const Accumulator& total) {
  if (seat.piece < split.pieces - 1)
    look_back<Algorithm::reduce, 1>(op, board, split, radix_bits, seat, total);
}

template <int most_levels = 3, class Operator, class Accumulator>
TREEFOLD_DEVICE void gather_earlier(const Operator& op, const Board& board, const Split& split,
                                    int radix_bits, const Seat& seat, Accumulator* earlier) {
  if (!__any_sync(whole_warp, seat.active)) return;
  const Ancestor piece = {static_cast<unsigned>(seat.piece), static_cast<unsigned>(split.pieces - 1), 0};
  climb<Algorithm::scan, most_levels>(op, BoardLine<Accumulator>(board, split, seat.group, seat.line), piece,
                                      true, radix_bits, seat.active, op.neutral(), earlier);
}

}  // namespace treefold::detail::gpu
