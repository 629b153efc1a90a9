// A warp's window of segments, and the stages in which it goes through shared memory.
#pragma once

#include <cstdint>

#include "treefold/cuda/staging.cuh"
#include "treefold/cuda/warp_tree.cuh"
#include "treefold/plan/windows.hpp"

namespace treefold::detail::gpu {

// What a stage holds. An input that differs from line to line is applied later, by the lane that knows the
// line.
template <class Task>
auto staged_value() {
  if constexpr (has_line_input<typename Task::Source>) {
    return Tag<ValueOf<decltype(Task::Source::first)>>{};
  } else {
    return Tag<typename Task::Operator::Value>{};
  }
}

template <class Task>
struct WindowTypes {
  using Item = typename decltype(staged_value<Task>())::Type;
  static constexpr WindowLayout layout = WindowLayout::of(sizeof(Item));
  static constexpr int slot_bytes = layout.slot_bytes;
  static constexpr int run_items = layout.run_items;
  static constexpr int piece_items = layout.piece_items();
  static constexpr int capacity = layout.capacity();
  static constexpr int part_items = layout.part_items();
  static constexpr int list_at = layout.list_at();
  static constexpr int bytes = layout.bytes();

  TREEFOLD_DEVICE static int slot_of(unsigned item) {
    return static_cast<int>((item + item / run_items) * slot_bytes);
  }
};

// Consecutive pieces, one from each of its segments.
struct Stage {
  std::int64_t element;
  std::int64_t segment;  // as in WindowStart
  int items;
  int segments;
  int piece;     // of the first segment; the others start here
  bool goes_on;  // whether the last segment has more pieces
};

// Where each of a stage's segments starts, and the last ends. They are staged as the low halves of their
// offsets, and share the items' room from its far end.
struct Boundaries {
  int first_slot;
  int direction;
  int shift;

  [[nodiscard]] TREEFOLD_DEVICE int slot(int k) const { return first_slot - 4 * k; }
  [[nodiscard]] TREEFOLD_DEVICE int item_at(unsigned offset) const {
    return static_cast<int>(offset * direction + shift);
  }
  TREEFOLD_DEVICE int operator[](int k) const { return item_at(shared_at<unsigned>(slot(k))); }
  TREEFOLD_DEVICE void set(int k, unsigned item) const {
    shared_at<unsigned>(slot(k)) = (item - shift) * direction;
  }
};

// A warp's part in a block, and a thread's in its team's copying.
template <class Types>
class Window {
 public:
  TREEFOLD_DEVICE explicit Window(const WindowPlan& plan)
      : plan_(plan), index_(static_cast<int>(blockIdx.x)) {
    team_ = plan.teams.take_digit(index_);
    if (plan.team_bits == 0) index_ = index_ * (plan.grid.threads / warp_size) + warp_index();
  }

  // The feature that the warp works on, and where that is staged.
  [[nodiscard]] TREEFOLD_DEVICE int feature() const { return feature_of(warp_index()); }
  [[nodiscard]] TREEFOLD_DEVICE int slot() const { return afresh(slot_for(warp_index())); }

  // A thread copies items 32 apart, from its row on, of one feature.
  struct Share {
    int row;
    int feature;
    int slot;
  };
  [[nodiscard]] TREEFOLD_DEVICE Share share() const {
    const int thread = afresh(thread_index());
    const int row = thread >> plan_.team_bits & (warp_size - 1);
    return {row, feature_of(thread),
            slot_for(plan_.team_bits == 0 ? thread >> lane_bits : member(thread)) + Types::slot_of(row)};
  }

  [[nodiscard]] TREEFOLD_DEVICE bool exists(int of_feature) const {
    return of_feature < plan_.segments.features.extent;
  }
  [[nodiscard]] TREEFOLD_DEVICE Offsets origin(int of_feature) const {
    return plan_.segments.origin + plan_.segments.features.step * of_feature;
  }

  [[nodiscard]] TREEFOLD_DEVICE Boundaries boundaries(const Stage& stage) const {
    const auto first = static_cast<unsigned>(stage.element);
    return {slot() + Types::list_at - 4, direction(),
            afresh(static_cast<int>(
                (plan_.segments.reversed ? static_cast<unsigned>(plan_.segments.elements) : 0U) - first))};
  }

  TREEFOLD_DEVICE void wait_for_team() const {
    if (plan_.team_bits == 0) {
      __syncwarp();
    } else {
      __syncthreads();
    }
  }

  // Calls `work(stage)` for none, one or two. The last piece goes first, since later warps may be waiting for
  // it.
  template <class Work>
  TREEFOLD_DEVICE void for_each_stage(const Work& work) const {
    if (index_ >= plan_.window_count) return;
    for (bool second = false;; second = true) {
      const WindowStart begin = plan_.windows.starts[afresh(index_)];
      const WindowStart end = plan_.windows.starts[afresh(index_) + 1];
      if (plan_.windows.spoilt != nullptr && *plan_.windows.spoilt != 0) return;
      const int segments =
          static_cast<int>(end.segment - begin.segment) * direction() + (end.piece > 0 ? 1 : 0);
      Stage stage = {begin.element, begin.segment, static_cast<int>(end.element - begin.element),
                     segments,      begin.piece,   end.piece > 0};
      if (segments == 0) return;
      const bool overflows = stage.items + segments - 1 > Types::capacity;
      if (overflows) {
        const std::int64_t last = stage.segment + (segments - 1) * direction();
        const int before =
            boundaries(stage).item_at(static_cast<unsigned>(plan_.segments.offsets.natural(last)));
        if (second) {
          stage = {stage.element, stage.segment, before, segments - 1, stage.piece, false};
        } else {
          stage = {stage.element + before, last, stage.items - before, 1, 0, stage.goes_on};
        }
      }
      const bool again = overflows && !second;
      work(stage);
      if (!again) return;
      wait_for_team();
    }
  }

 private:
  [[nodiscard]] TREEFOLD_DEVICE int direction() const { return plan_.segments.reversed ? -1 : 1; }
  [[nodiscard]] TREEFOLD_DEVICE int member(int number) const { return number & ((1 << plan_.team_bits) - 1); }
  [[nodiscard]] TREEFOLD_DEVICE int feature_of(int number) const {
    return (team_ << plan_.team_bits) + member(number);
  }
  [[nodiscard]] TREEFOLD_DEVICE int slot_for(int warp) const {
    return shared_base() + warp * plan_.warp_bytes;
  }

  const WindowPlan& plan_;
  int index_;
  int team_;
};

}  // namespace treefold::detail::gpu
