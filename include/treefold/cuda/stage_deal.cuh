// Deals out a stage's segments to a warp's lanes: a short one to each, and then the longer ones a run to
// each.
#pragma once

#include <cstdint>

#include "treefold/cuda/window.cuh"

namespace treefold::detail::gpu {

// What a stage has of one segment.
struct StagedPiece {
  int segment;  // within the stage
  int begin;    // among its items
  int length;
};

// A lane's share of a batch, which is as many whole pieces as have 32 runs between them.
struct DealtRun : StagedPiece {
  int index;  // within the piece
  bool idle;

  // The same in every lane. A piece of a longer segment is alone in its batch.
  int levels;  // of the deepest tree over a piece's runs
  int piece;   // within its segment
  bool goes_on;

  [[nodiscard]] TREEFOLD_DEVICE bool is_split() const { return piece > 0 || goes_on; }
};

template <class Types>
class Dealer {
 public:
  TREEFOLD_DEVICE Dealer(const Window<Types>& window, const Stage& stage)
      : stage_(stage), boundaries_(window.boundaries(stage)) {}

  // The whole warp must call this. It calls `take_short(piece)` in some lanes, and `take_run(run)` in all.
  // A long segment's first piece goes early, as others wait for it. A later one may have to wait, so it goes
  // last: otherwise each long segment would wait for the one before.
  template <class TakeShort, class TakeRun>
  TREEFOLD_DEVICE void deal(const TakeShort& take_short, const TakeRun& take_run) const {
    bool has_later = stage_.piece > 0;
    bool has_first = stage_.goes_on && (stage_.segments > 1 || !has_later);
    const int listed = sift(has_later ? 1 : 0, stage_.segments - (has_first ? 1 : 0), take_short);
#pragma unroll 1
    for (int next = 0; has_first || next < listed || has_later;) {
      DealtRun run;
      if (has_first) {
        run = alone({stage_.segments - 1, stage_.items - Types::piece_items, Types::piece_items}, 0, true);
        has_first = false;
      } else if (next < listed) {
        run = from_list(next, listed);
      } else {
        run = alone({0, 0, boundaries_[1]}, stage_.piece, stage_.goes_on && stage_.segments == 1);
        has_later = false;
      }
      take_run(run);
    }
  }

 private:
  [[nodiscard]] TREEFOLD_DEVICE std::uint16_t& list(int k) const {
    return shared_at<std::uint16_t>(boundaries_.slot(-1) + 2 * k);
  }

  // Hands over the short segments, lists the others, and returns their number.
  template <class TakeShort>
  TREEFOLD_DEVICE int sift(int first, int end, const TakeShort& take_short) const {
    int listed = 0;
#pragma unroll 1
    for (; first < end; first += warp_size) {
      StagedPiece piece = {first + lane_index(), 0, -1};
      if (piece.segment < end) {
        piece.begin = boundaries_[piece.segment];
        piece.length = boundaries_[piece.segment + 1] - piece.begin;
      }
      const unsigned longer = __ballot_sync(whole_warp, piece.length > Types::part_items);
      if (piece.length > Types::part_items)
        list(listed + __popc(longer & lanes_before())) = static_cast<std::uint16_t>(piece.segment);
      listed += __popc(longer);
      if (static_cast<unsigned>(piece.length) <= Types::part_items) take_short(piece);
    }
    __syncwarp();
    return listed;
  }

  [[nodiscard]] TREEFOLD_DEVICE static DealtRun alone(const StagedPiece& piece, int within_segment,
                                                      bool goes_on) {
    const bool idle = lane_index() * Types::run_items >= piece.length;
    return {piece, idle ? 0 : lane_index(), idle, lane_bits, within_segment, goes_on};
  }

  // Moves `next` past the pieces that it takes.
  [[nodiscard]] TREEFOLD_DEVICE DealtRun from_list(int& next, int end) const {
    const auto piece_at = [&](int k) {
      const int segment = list(k);
      const int begin = boundaries_[segment];
      return StagedPiece{segment, begin, boundaries_[segment + 1] - begin};
    };
    const int lane = lane_index();
    DealtRun run = {piece_at(::min(next + lane, end - 1)), 0, next + lane >= end, 0, 0, false};
    if (!__any_sync(whole_warp, run.length > Types::run_items)) {
      next += warp_size;
      return run;
    }
    const unsigned runs = divide_up<unsigned>(run.length, Types::run_items);
    const unsigned through = LaneTree<unsigned>(Sum<unsigned>{}, &runs, lane).prefix();
    const unsigned heads = bits_of_any_lane(!run.idle && through <= warp_size ? 1U << (through - runs) : 0U);
    const unsigned heads_so_far = heads & (lanes_before() * 2 + 1);
    static_cast<StagedPiece&>(run) = piece_at(next + __popc(heads_so_far) - 1);
    run.index = lane - (warp_size - 1 - __clz(static_cast<int>(heads_so_far)));
    run.idle = run.index * Types::run_items >= run.length;
    if (run.idle) run.index = 0;
    run.levels = warp_size - __clz(static_cast<int>(bits_of_any_lane(run.index)));
    next += __popc(heads);
    return run;
  }

  const Stage& stage_;
  Boundaries boundaries_;
};

}  // namespace treefold::detail::gpu
