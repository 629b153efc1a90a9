// Scans long lines of adjacent elements in one pass. Each warp stages its span in shared memory, so that a
// thread gets a contiguous run and the tile can wait for earlier ones without holding registers.
#pragma once

#include "treefold/cuda/group_tree.cuh"
#include "treefold/cuda/look_back.cuh"
#include "treefold/cuda/prefetch.cuh"
#include "treefold/cuda/registers.cuh"
#include "treefold/cuda/runs.cuh"
#include "treefold/cuda/warp_tree.cuh"
#include "treefold/plan/direct.hpp"

namespace treefold::detail::gpu {

// A warp's span holds the operator's values, and later its accumulators in their place.
template <class Call>
using RowTypes =
    TileTypes<Task<typename Call::Operator, Load<typename Call::Operator::Value>, typename Call::Sink>>;

template <class Task>
inline constexpr bool can_scan_rows = RowTypes<Task>::holds_accumulators;

// If it is `whole`, the line is known not to end within it.
template <class Task, bool whole>
class WarpSpan {
 public:
  using Types = RowTypes<Task>;
  using Accumulator = typename Task::Accumulator;
  static constexpr int items = warp_size * Types::run_items;

  TREEFOLD_DEVICE WarpSpan(const RowPlan& plan, const Task& task, int piece)
      : plan_(plan),
        task_(task),
        slot_(shared_base() + warp_index() * warp_size * Types::run_bytes),
        first_((std::int64_t{piece} * GroupTotals<Accumulator>::most + warp_index()) * items),
        count_(whole ? items : clamped(plan.lines.length - first_, items)) {}

  [[nodiscard]] TREEFOLD_DEVICE Run run() const {
    const int before = lane_index() * Types::run_items;
    return {whole ? Types::run_items : ::min(count_ - before, Types::run_items),
            slot_ + lane_index() * Types::run_bytes, first_ + before};
  }

  // Calls `meanwhile()` when it has nothing else to do but wait.
  template <class Meanwhile>
  TREEFOLD_DEVICE void load(Offsets line_start, const Meanwhile& meanwhile) const {
    const Offsets place = line_start + plan_.lines.along * first_;
    if constexpr (std::is_same_v<typename Task::Source, Load<Item>> && alignof(Item) == sizeof(Item)) {
      const int step = plan_.lines.along.in;
      const std::int64_t offset = place.in;
      if (!plan_.vectors_in || count_ != items) {
        for_each_element<Types::run_items>(task_.source, offset + step * lane_index(), step * warp_size,
                                           valid_items(), [&](int k, const auto& source, std::int64_t) {
                                             start_copy<sizeof(Item)>(item_slot(k), source.data);
                                           });
      } else {
        const auto* from = reinterpret_cast<const uint4*>(task_.source.data + offset) + lane_index();
#pragma unroll
        for (int k = 0; k < Types::run_items / width; ++k)
          start_copy<vector_bytes>(vector_slot(k), from + k * warp_size);
      }
      meanwhile();
      wait_for_copies();
    } else {
      meanwhile();
      load_through_registers(place);
    }
    __syncwarp();
  }

  // Adds what comes before the tile onto its accumulators, on their way out.
  template <class Earlier>
  TREEFOLD_DEVICE void store(std::int64_t line_start, const Earlier& earlier) const {
    constexpr int part = Types::part_items;
    const int step = plan_.lines.along.out;
    const std::int64_t offset = line_start + first_ * step;
    const bool vectors = Types::Out::has_array && plan_.vectors_out && count_ == items;
#pragma unroll 1
    for (int at = 0; at < Types::run_items && at * warp_size < count_; at += part) {
      Accumulator values[part];
      if (vectors) {
        read_vectors(at / width, values);
      } else {
#pragma unroll
        for (int k = 0; k < part; ++k)
          values[k] = at + k < valid_items() ? shared_at<Accumulator>(item_slot(at + k)) : task_.op.neutral();
      }
      add_earlier<part>(task_.op, values, earlier);
      if (vectors) {
        store_vectors(offset + at * warp_size, values);
      } else {
        store_results<part>(task_, offset + step * (at * warp_size + lane_index()), step * warp_size,
                            valid_items() - at, values);
      }
    }
  }

 private:
  using Item = typename Types::Item;
  static constexpr int width = Types::chunk_items;

  // Lanes take the span's items, or its vectors, in turn. These are where a lane's k-th lies.
  [[nodiscard]] TREEFOLD_DEVICE int item_slot(int k) const {
    return slot_ + Types::slot_of(lane_index()) + k * Types::slot_of(warp_size);
  }
  [[nodiscard]] TREEFOLD_DEVICE int vector_slot(int k) const {
    return slot_ + Types::slot_of(lane_index() * width) + k * Types::slot_of(warp_size * width);
  }
  [[nodiscard]] TREEFOLD_DEVICE int valid_items() const {
    return whole ? Types::run_items : (count_ - lane_index() + warp_size - 1) >> lane_bits;
  }

  // A wide run goes in parts, as it would not fit the registers that a thread is allowed.
  TREEFOLD_DEVICE void load_through_registers(Offsets place) const {
    if constexpr (Types::run_items * sizeof(typename TileTypes<Task>::Item) <= part_target_bytes) {
      load_part<Types::run_items>(place, 0, valid_items());
    } else {
      constexpr int part = Types::part_items;
#pragma unroll 1
      for (int at = 0; at < Types::run_items; at += part)
        with_count<part>(valid_items() - at, [&](int valid) { load_part<part>(place, at, valid); });
    }
  }

  template <int count>
  TREEFOLD_DEVICE void load_part(Offsets place, int at, int valid) const {
    const ShortOffsets step = plan_.lines.along;
    typename TileTypes<Task>::Item loaded[count] = {};
    load_items<count>(task_, place + step * (at * warp_size + lane_index()), step.times(warp_size), valid,
                      loaded);
#pragma unroll
    for (int k = 0; k < count; ++k) shared_at<Item>(item_slot(at + k)) = TileTypes<Task>::value_of(loaded[k]);
  }

  TREEFOLD_DEVICE void read_vectors(int first, Accumulator* values) const {
#pragma unroll
    for (int k = 0; k < Types::part_items / width; ++k) {
      const auto chunk = Chunk<Accumulator, width>::read(vector_slot(first + k));
#pragma unroll
      for (int i = 0; i < width; ++i) values[k * width + i] = chunk.item[i];
    }
  }

  TREEFOLD_DEVICE void store_vectors(std::int64_t offset, const Accumulator* values) const {
    if constexpr (Types::Out::has_array) {
      auto* to = reinterpret_cast<uint4*>(task_.sink.data + offset) + lane_index();
#pragma unroll
      for (int k = 0; k < Types::part_items / width; ++k) {
        Chunk<typename Types::Out::Item, width> chunk;
#pragma unroll
        for (int i = 0; i < width; ++i) chunk.item[i] = Types::result_of(task_.op, values[k * width + i]);
        store_streaming(to + k * warp_size, chunk);
      }
    }
  }

  const RowPlan& plan_;
  const Task& task_;
  int slot_;
  std::int64_t first_;
  int count_;
};

template <class Accumulator>
struct RowTotals {
  Accumulator of_warps[GroupTotals<Accumulator>::most];
  Accumulator of_pieces[32];
};

template <bool whole, class Task, class Accumulator>
TREEFOLD_DEVICE void scan_row_piece(const RowPlan& plan, const Task& task, const Board& board, ScanKind kind,
                                    const Seat& seat, RowTotals<Accumulator>& totals) {
  const GroupTotals<Accumulator> warps = {totals.of_warps, 1};
  const WarpSpan<Task, whole> span(plan, task, seat.piece);
  span.load(plan.lines.start_of(seat.group), [&] {
    prefetch_ahead(plan.prefetch, task.source);
    if (warp_index() == 1) prefetch_nodes<Accumulator>(board, plan.split, row_radix_bits, seat);
  });

  const Run run = span.run();
  const auto line_offset = [&] { return plan.lines.start_of(seat.group).per_line; };
  open_line(task, run.first == 0, shared_at<typename RowTypes<Task>::Item>(run.slot), line_offset);
  const RunWorker<RowTypes<Task>> worker(task.op, run);
  const Accumulator run_total = worker.reduce();
  const LaneTree<Accumulator> lanes(task.op, &run_total, lane_index());
  if (lane_index() == warp_size - 1) warps[warp_index()] = lanes.prefix();
  __syncthreads();

  // The scan within the tile comes between the two halves of the look-back, and so hides part of its wait.
  if (warp_index() == 0 && plan.split.pieces > 1)
    publish_piece(task.op, board, plan.split, row_radix_bits, seat, warps.total(task.op, 0, warps.most));
  const auto within_tile = [&](const auto& add) {
    lanes.earlier(add);
    warps.earlier(task.op, warp_index(), add);
  };
  worker.scan(kind, opening_at(task, run.first), within_tile, [](const Accumulator& value) { return value; });
  if (warp_index() == 1) gather_earlier(task.op, board, plan.split, row_radix_bits, seat, totals.of_pieces);
  __syncthreads();

  span.store(plan.lines.start_of(seat.group).out, [&](const auto& add) {
    earlier_pieces(totals.of_pieces, seat.piece, add);
    earlier_outside(task.outside, line_offset, add);
  });
}

// A block's time in the SM limits the speed, so all pieces but a line's last run without bounds checks.
template <class Task>
TREEFOLD_KERNEL(resident_row_blocks(sizeof(typename Task::Accumulator), Task::Operator::associative))
void scan_rows(const __grid_constant__ RowPlan plan, const __grid_constant__ Task task, const Board board,
               const ScanKind kind) {
  __shared__ RowTotals<typename Task::Accumulator> totals;
  int line = static_cast<int>(blockIdx.x);
  const int piece = plan.pieces.take_digit(line);
  const Seat seat = {piece, line, 0, true};
  prefetch_ahead(plan.opening, task.source);
  wait_for_earlier_work();
  if (piece < plan.split.pieces - 1) return scan_row_piece<true>(plan, task, board, kind, seat, totals);
  scan_row_piece<false>(plan, task, board, kind, seat, totals);
}

}  // namespace treefold::detail::gpu
