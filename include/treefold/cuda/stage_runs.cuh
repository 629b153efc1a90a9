// Deals out the runs of a stage's segments to a warp's lanes, and works on them. A run starts wherever its
// segment's tree says, so unlike a tile's it is read item by item.
#pragma once

#include <cstdint>

#include "treefold/cuda/results.cuh"
#include "treefold/cuda/window.cuh"

namespace treefold::detail::gpu {

// A lane's share of a batch: as many whole pieces as have 32 runs between them. An empty segment has one
// empty run.
struct DealtRun {
  int segment;  // within the stage
  int begin;    // of the piece, among the stage's items
  int length;   // of the piece
  int index;    // within the piece
  bool idle;

  // The same in every lane.
  int levels;  // of the deepest tree over a piece's runs
  int piece;   // within its segment. If this is not 0, or it goes on, it is alone in the batch.
  bool goes_on;
};

// Calls `work(run)` in every lane, for each batch. A piece that continues a segment may have to wait for
// earlier warps, so it goes last: otherwise each long segment would wait for the one before.
template <class Types, class Work>
TREEFOLD_DEVICE void for_each_batch(const Window<Types>& window, const Stage& stage, const Work& work) {
  const auto boundary = [&](int k) {
    if (k == 0) return 0;
    return k >= stage.segments ? stage.items
                               : window.item_at(stage, shared_at<unsigned>(window.boundary_slot(k)));
  };
  const int lane = lane_index();
  bool put_off = stage.piece > 0;
#pragma unroll 1
  for (int next = put_off ? 1 : 0, end = stage.segments; next < end || put_off;) {
    if (next == end) {
      put_off = false;
      next = 0;
      end = 1;
    }
    DealtRun run = {next + lane,
                    boundary(next + lane),
                    0,
                    0,
                    next + lane >= end,
                    0,
                    next == 0 ? stage.piece : 0,
                    stage.goes_on && next == stage.segments - 1};
    if (!run.idle) run.length = boundary(run.segment + 1) - run.begin;
    int taken = ::min(end - next, warp_size);
    if (__any_sync(whole_warp, run.length > Types::run_items)) {
      const unsigned runs = divide_up<unsigned>(::max(run.length, 1), Types::run_items);
      const unsigned through = LaneTree<unsigned>(Sum<unsigned>{}, &runs, lane).prefix();
      const unsigned heads =
          bits_of_any_lane(!run.idle && through <= warp_size ? 1U << (through - runs) : 0U);
      const unsigned heads_so_far = heads & (whole_warp >> (warp_size - 1 - lane));
      const int owner = __popc(heads_so_far) - 1;
      taken = __popc(heads);
      run.segment = next + owner;
      const int packed = shuffle(run.begin << 16 | run.length, owner);
      run.begin = packed >> 16;
      run.length = packed & 0xffff;
      run.index = lane - (warp_size - 1 - __clz(static_cast<int>(heads_so_far)));
      run.idle = run.index > 0 && run.index * Types::run_items >= run.length;
      if (run.idle) run.index = 0;
      run.levels = warp_size - __clz(static_cast<int>(bits_of_any_lane(run.index)));
    }
    work(run);
    next += taken;
  }
}

// One lane's work on its run, in at most four parts. `Term` makes the operator's value of an item.
template <class Task, class Term>
class StagedRun {
 public:
  using Types = WindowTypes<Task>;
  using Accumulator = typename Task::Accumulator;

  TREEFOLD_DEVICE StagedRun(const Task& task, int slot, const DealtRun& run, const Term& term)
      : task_(task),
        term_(term),
        slot_(slot),
        first_(run.begin + run.index * Types::run_items),
        count_(run.idle ? 0 : ::min(run.length - run.index * Types::run_items, Types::run_items)),
        position_(std::int64_t{run.piece} * Types::piece_items + run.index * Types::run_items) {}

  [[nodiscard]] TREEFOLD_DEVICE Accumulator reduce() const {
    Parts parts;
#pragma unroll 1
    for (int at = 0;; at += part) {
      Accumulator values[part];
      read_part(at, values);
      Accumulator total = reduce_run<part>(task_.op, values);
      if (at + part >= count_) {
        parts.earlier(at, [&](const Accumulator& block) { total = task_.op(block, total); });
        return total;
      }
      parts.push(task_.op, at, total);
    }
  }

  // Replaces each item with its result. `earlier` is as for `add_earlier`.
  template <class Earlier>
  TREEFOLD_DEVICE void scan(ScanKind kind, const Earlier& earlier) const {
    Parts parts;
#pragma unroll 1
    for (int at = 0; at < count_; at += part) {
      Accumulator values[part];
      read_part(at, values);
      const Accumulator total = scan_values<part>(task_.op, values, kind, opening_at(task_, position_ + at));
      add_earlier<part>(task_.op, values, [&](const auto& add) {
        parts.earlier(at, add);
        earlier(add);
      });
      for_each_item(at, [&](int k, Item& item) { item = task_.op.finish(values[k]); });
      parts.push(task_.op, at, total);
    }
  }

 private:
  using Item = typename Types::Item;
  static constexpr int part = Types::run_items > 16 ? 8 : (Types::run_items > 4 ? 4 : Types::run_items);

  // The totals that the part starting at `at` has before it.
  struct Parts {
    Accumulator neighbour;
    Accumulator first_half;

    TREEFOLD_DEVICE void push(const typename Task::Operator& op, int at, const Accumulator& total) {
      if (at == part) first_half = op(neighbour, total);
      neighbour = total;
    }
    template <class Add>
    TREEFOLD_DEVICE void earlier(int at, const Add& add) const {
      if (part < Types::run_items && (at & part) != 0) add(neighbour);
      if (2 * part < Types::run_items && (at & 2 * part) != 0) add(first_half);
    }
  };

  template <class Visitor>
  TREEFOLD_DEVICE void for_each_item(int at, const Visitor& visitor) const {
    const unsigned first = first_ + at;
    const int slot = slot_ + Types::slot_of(first);
    const int before_gap = Types::run_items - static_cast<int>(first % Types::run_items);
#pragma unroll
    for (int k = 0; k < part; ++k) {
      if (k < count_ - at)
        visitor(k,
                shared_at<Item>((k < before_gap ? slot : slot + Types::slot_bytes) + k * Types::slot_bytes));
    }
  }

  TREEFOLD_DEVICE void read_part(int at, Accumulator* values) const {
#pragma unroll
    for (int k = 0; k < part; ++k) values[k] = task_.op.neutral();
    for_each_item(
        at, [&](int k, const Item& item) { values[k] = task_.op.enter(term_(item), position_ + at + k); });
  }

  const Task& task_;
  Term term_;
  int slot_;
  int first_;
  int count_;
  std::int64_t position_;
};

}  // namespace treefold::detail::gpu
