// One lane's work on a run of a segment. That starts wherever the segment's tree says, so unlike a tile's run
// it is read item by item.
#pragma once

#include <cstdint>

#include "treefold/cuda/results.cuh"
#include "treefold/cuda/stage_deal.cuh"

namespace treefold::detail::gpu {

// It has at most `most_items`, in at most four parts. `Term` makes the operator's value of an item.
template <class Task, class Term, int most_items>
class StagedRun {
 public:
  using Types = WindowTypes<Task>;
  using Accumulator = typename Task::Accumulator;

  struct Extent {
    int first;  // among the stage's items
    int count;
    std::int64_t position;  // in its line
    bool is_regular;        // whether every lane's run is empty, or whole and between two gaps
  };

  TREEFOLD_DEVICE StagedRun(const Task& task, const Term& term, int slot, const Extent& extent)
      : task_(task), term_(term), slot_(slot), extent_(extent) {}

  [[nodiscard]] TREEFOLD_DEVICE Accumulator reduce() const {
    Parts parts;
    Accumulator total = task_.op.neutral();
#pragma unroll 1
    for (int at = 0; at < extent_.count; at += part) {
      Accumulator values[part];
      read_part(at, values);
      total = reduce_run<part>(task_.op, values);
      if (most_items == part || at + part >= extent_.count) {
        parts.earlier(at, [&](const Accumulator& block) { total = task_.op(block, total); });
        break;
      }
      parts.push(task_.op, at, total);
    }
    return total;
  }

  // Replaces each item with its result. `earlier` is as for `add_earlier`.
  template <class Earlier>
  TREEFOLD_DEVICE void scan(ScanKind kind, const Earlier& earlier) const {
    Parts parts;
    Accumulator opening = opening_at(task_, extent_.position);
#pragma unroll 1
    for (int at = 0; at < extent_.count; at += part) {
      Accumulator values[part];
      read_part(at, values);
      const Accumulator total = scan_values<part>(task_.op, values, kind, opening);
      add_earlier<part>(task_.op, values, [&](const auto& add) {
        parts.earlier(at, add);
        earlier(add);
      });
      for_each_item(at, [&](int k, Item& item) { item = task_.op.finish(values[k]); });
      if (most_items == part) break;
      parts.push(task_.op, at, total);
      opening = task_.op.neutral();
    }
  }

 private:
  using Item = typename Types::Item;
  static constexpr int part = Types::part_items;

  // The totals that the part starting at `at` has before it.
  struct Parts {
    Accumulator neighbour;
    Accumulator first_half;

    TREEFOLD_DEVICE void push(const typename Task::Operator& op, int at, const Accumulator& total) {
      if (2 * part < most_items && at == part) first_half = op(neighbour, total);
      neighbour = total;
    }
    template <class Add>
    TREEFOLD_DEVICE void earlier(int at, const Add& add) const {
      if (part < most_items && (at & part) != 0) add(neighbour);
      if (2 * part < most_items && (at & 2 * part) != 0) add(first_half);
    }
  };

  template <class Visitor>
  TREEFOLD_DEVICE void for_each_item(int at, const Visitor& visitor) const {
    const unsigned first = extent_.first + at;
    const int slot = slot_ + Types::slot_of(first);
    if (extent_.is_regular) {
#pragma unroll
      for (int k = 0; k < part; ++k) visitor(k, shared_at<Item>(slot + k * Types::slot_bytes));
      return;
    }
    // One instruction turns a mask's bits into predicates, where comparisons would take one each.
    const int real = afresh(static_cast<int>((1U << ::min(extent_.count - at, part)) - 1));
    const int past_gap = afresh(static_cast<int>(~1U << (Types::run_items - 1 - first % Types::run_items)));
    const int shifted = afresh(slot + Types::slot_bytes);
    int slots[part];
#pragma unroll
    for (int k = 0; k < part; ++k)
      slots[k] = k == 0 ? slot : afresh((past_gap >> k & 1) != 0 ? shifted : slot);
#pragma unroll
    for (int k = 0; k < part; ++k) {
      if (k == 0 || (real >> k & 1) != 0) visitor(k, shared_at<Item>(slots[k] + k * Types::slot_bytes));
    }
  }

  TREEFOLD_DEVICE void read_part(int at, Accumulator* values) const {
#pragma unroll
    for (int k = 0; k < part; ++k) values[k] = task_.op.neutral();
    for_each_item(at, [&](int k, const Item& item) {
      values[k] = task_.op.enter(term_(item), extent_.position + at + k);
    });
  }

  const Task& task_;
  Term term_;
  int slot_;
  Extent extent_;
};

// Of a short segment.
template <class Task, class Term>
TREEFOLD_DEVICE auto staged_run(const Task& task, const Term& term, int slot, const StagedPiece& piece) {
  return StagedRun<Task, Term, WindowTypes<Task>::part_items>(task, term, slot,
                                                              {piece.begin, piece.length, 0, false});
}

// The whole warp must call this.
template <class Task, class Term>
TREEFOLD_DEVICE auto staged_run(const Task& task, const Term& term, int slot, const DealtRun& run) {
  constexpr int items = WindowTypes<Task>::run_items;
  const int before = run.index * items;
  const int count = run.idle ? 0 : ::min(run.length - before, items);
  const bool is_regular = !__any_sync(whole_warp, !run.idle && (run.begin | count) % items != 0);
  return StagedRun<Task, Term, items>(
      task, term, slot,
      {run.begin + before, count, std::int64_t{run.piece} * WindowTypes<Task>::piece_items + before,
       is_regular});
}

}  // namespace treefold::detail::gpu
