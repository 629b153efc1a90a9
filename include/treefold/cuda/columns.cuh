// Reduces and scans lines that lie side by side. A warp reads a row of 32 of them at once, and each thread
// keeps a run of its own line in registers.
#pragma once

#include "treefold/cuda/group_tree.cuh"
#include "treefold/cuda/look_back.cuh"
#include "treefold/cuda/packed_sum.cuh"
#include "treefold/cuda/prefetch.cuh"
#include "treefold/cuda/results.cuh"
#include "treefold/cuda/short_columns.cuh"

namespace treefold::detail::gpu {

// One thread's part in a block of columns.
template <class Task, int items = TileTypes<Task>::register_run>
class ColumnThread {
 public:
  using Accumulator = typename Task::Accumulator;
  static constexpr int run_items = items;

  TREEFOLD_DEVICE ColumnThread(const ColumnPlan& plan, const Task& task)
      : piece(static_cast<int>(blockIdx.x)),
        strip(plan.strips.take_digit(piece)),
        group(warp_index() >> (column_radix_bits - plan.group_bits)),
        plan_(plan),
        task_(task) {}

  [[nodiscard]] TREEFOLD_DEVICE int width() const { return max_block_threads >> plan_.group_bits; }
  [[nodiscard]] TREEFOLD_DEVICE int column() const { return thread_index() & (width() - 1); }
  // The first line of the column's warp.
  [[nodiscard]] TREEFOLD_DEVICE int warp_line(int of_column) const {
    return ((strip * width() + of_column) >> lane_bits) * (warp_size - plan_.overlap);
  }
  [[nodiscard]] TREEFOLD_DEVICE int line_of(int of_column) const {
    return warp_line(of_column) + (of_column & (warp_size - 1));
  }
  [[nodiscard]] TREEFOLD_DEVICE int line() const { return line_of(column()); }
  // A warp that would have only the lines of the one before has none.
  [[nodiscard]] TREEFOLD_DEVICE bool has_line(int of_column) const {
    return warp_line(of_column) + ::max(of_column & (warp_size - 1), plan_.overlap) < plan_.lines.count;
  }

  // The tiles of this block's piece.
  [[nodiscard]] TREEFOLD_DEVICE int tiles() const {
    const std::int64_t in_line = ((plan_.lines.length - 1) / run_items >> plan_.group_bits) + 1;
    return clamped(in_line - std::int64_t{piece} * plan_.tiles_in_piece, plan_.tiles_in_piece);
  }
  // The first position of the thread's run in a tile, and how many of its items exist.
  [[nodiscard]] TREEFOLD_DEVICE std::int64_t first(int tile) const {
    return (((std::int64_t{piece} * plan_.tiles_in_piece + tile) << plan_.group_bits) + group) * run_items;
  }
  [[nodiscard]] TREEFOLD_DEVICE int valid(int tile) const {
    return has_line(column()) ? clamped(plan_.lines.length - first(tile), run_items) : 0;
  }

  TREEFOLD_DEVICE void load(int tile, Accumulator* values) const {
    const ShortOffsets step = plan_.lines.along;
    load_values<run_items>(task_, plan_.lines.start_of(line()) + step * first(tile), step, first(tile), 1,
                           valid(tile), values);
    open_line(task_, first(tile) == 0 && has_line(column()), values[0],
              [&] { return plan_.lines.start_of(line()).per_line; });
  }
  // Whole warps must call this.
  [[nodiscard]] TREEFOLD_DEVICE Accumulator run_total(int tile) const {
    Accumulator values[run_items];
    if constexpr (is_mapped<typename Task::Source> && run_items >= shortest_transposed_run) {
      if (plan_.transposes) {
        const int seat = lane_index() % run_items;
        const std::int64_t position = first(tile) + seat;
        const int lines = position < plan_.lines.length ? plan_.lines.count - (line() - seat) : 0;
        load_values<run_items>(
            task_, plan_.lines.origin + plan_.lines.next * (line() - seat) + plan_.lines.along * position,
            plan_.lines.next, position, 0, lines, values);
        return reduce_each_row<run_items>(task_.op, values);
      }
    }
    load(tile, values);
    return reduce_run<run_items>(task_.op, values);
  }
  // The same for narrow integers.
  [[nodiscard]] TREEFOLD_DEVICE Accumulator packed_total(int tile) const {
    using Types = TileTypes<Task>;
    constexpr int batch = run_items / 2;
    const ShortOffsets step = plan_.lines.along;
    int total = 0;
#pragma unroll 1
    for (int at = 0; at < valid(tile); at += batch) {
      with_count<batch>(valid(tile) - at, [&](int count) {
        typename Types::Item loaded[batch] = {};
        load_items<batch>(task_, plan_.lines.start_of(line()) + step * (first(tile) + at), step, count,
                          loaded);
#pragma unroll
        for (const auto item : loaded) total += item;
      });
    }
    return widened(total);
  }
  // Adds on what comes before the piece, and stores.
  TREEFOLD_DEVICE void finish(int tile, Accumulator* values) const {
    if (valid(tile) == 0) return;
    add_earlier<run_items>(task_.op, values, [&](const auto& add) {
      earlier_pieces(piece_totals(column()), piece, add);
      earlier_outside(task_.outside, [&] { return plan_.lines.start_of(line()).per_line; }, add);
    });
    const int step = plan_.lines.along.out;
    const std::int64_t offset = plan_.lines.start_of(line()).out + first(tile) * step;
    if (valid(tile) == run_items && plan_.overlap == 0)
      return store_results<run_items>(task_, offset, step, run_items, values);
    // Of two warps that have a line, the one with the start of the sector stores it. The first and the last
    // have no rival on one side.
    constexpr unsigned bytes = sizeof(typename TileTypes<Task>::Out::Item);
    const unsigned sector_mask = plan_.overlap * bytes;
    const unsigned before = warp_line(column()) == 0 ? sector_mask : 0;
    const unsigned after = warp_line(column()) + warp_size >= plan_.lines.count ? sector_mask : 0;
    const unsigned lane_byte = before + lane_index() * bytes;
    const unsigned owned_bytes = before + (warp_size - plan_.overlap) * bytes + after;
    store_results<run_items>(task_, offset, step, valid(tile), values, [&](const void* address) {
      return lane_byte - (static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(address)) & sector_mask) <
             owned_bytes;
    });
  }

  // Tiles take turns with two sets of the groups' totals, so that one barrier for each tile is enough.
  [[nodiscard]] TREEFOLD_DEVICE GroupTotals<Accumulator> groups(int tile, int of_column) const {
    return {&shared_at<Accumulator>(shared_base()) + (tile & 1) * max_block_threads + of_column, width()};
  }
  // Every thread of the block must call this.
  TREEFOLD_DEVICE void share(int tile, const Accumulator& run_total) const {
    groups(tile, column())[group] = run_total;
    if (plan_.group_bits > 0) __syncthreads();
  }
  [[nodiscard]] TREEFOLD_DEVICE Accumulator tile_total(int tile, int of_column) const {
    return groups(tile, of_column).total(task_.op, 0, 1 << plan_.group_bits);
  }
  // A line's totals of earlier tiles and, after the one that a split scan needs, of earlier pieces.
  [[nodiscard]] TREEFOLD_DEVICE TileStack<Accumulator> stack(int of_column) const {
    return {&shared_at<Accumulator>(shared_base()) + 2 * max_block_threads +
            of_column * plan_.totals_per_line};
  }
  [[nodiscard]] TREEFOLD_DEVICE Accumulator* piece_totals(int of_column) const {
    return stack(of_column).levels + 1;
  }
  TREEFOLD_DEVICE void keep_total(int tile) const {
    if (group == 0) stack(column()).push(task_.op, tile, tile_total(tile, column()));
  }
  [[nodiscard]] TREEFOLD_DEVICE Accumulator piece_total(int last_tile, int of_column) const {
    Accumulator total = tile_total(last_tile, of_column);
    stack(of_column).earlier(last_tile, [&](const Accumulator& block) { total = task_.op(block, total); });
    return total;
  }
  // Where the k-th value of a run waits while its registers hold the next.
  [[nodiscard]] TREEFOLD_DEVICE Accumulator& parked(int k) const {
    return (&shared_at<Accumulator>(shared_base() + plan_.parked_at))[k * max_block_threads + thread_index()];
  }

  // For the look-back, threads regroup: eight neighbours to a line.
  [[nodiscard]] TREEFOLD_DEVICE Seat seat() const {
    const int served = thread_index() >> column_radix_bits;
    return {piece, strip, served, has_line(served)};
  }

  int piece;
  int strip;
  int group;

 private:
  const ColumnPlan& plan_;
  const Task& task_;
};

template <class Task>
TREEFOLD_KERNEL(TileTypes<Task>::sums_packed ? resident_packed_blocks : resident_register_blocks)
void reduce_columns(const __grid_constant__ ColumnPlan plan, const __grid_constant__ Task task,
                    const Board board) {
  using Accumulator = typename Task::Accumulator;
  wait_for_earlier_work();
  if (plan.short_length != 0) return reduce_short_columns(plan, task);

  constexpr bool packed = TileTypes<Task>::sums_packed;
  const ColumnThread<Task, packed ? packed_column_items : TileTypes<Task>::register_run> thread(plan, task);
  const int last = thread.tiles() - 1;
#pragma unroll 1
  for (int tile = 0; tile <= last; ++tile) {
    if constexpr (packed) {
      thread.share(tile, thread.packed_total(tile));
    } else {
      thread.share(tile, thread.run_total(tile));
    }
    if (tile < last) thread.keep_total(tile);
  }

  if (plan.split.pieces == 1) {
    if (thread.group != 0 || !thread.has_line(thread.column())) return;
    return write_total(task, plan.plain_out, plan.lines.start_of(thread.line()).out,
                       thread.piece_total(last, thread.column()));
  }
  const Seat seat = thread.seat();
  const Accumulator total = look_back<Algorithm::reduce>(task.op, board, plan.split, column_radix_bits, seat,
                                                         thread.piece_total(last, seat.line));
  if (seat.holds_total(plan.split, column_radix_bits)) {
    write_total(task, plan.plain_out, plan.lines.start_of(thread.line_of(seat.line)).out, total);
  }
}

// A block takes either all the tiles of its lines, or a piece of two. The first of those waits in shared
// memory, so that one look-back serves both.
template <class Task>
TREEFOLD_KERNEL(resident_register_blocks)
void scan_columns(const __grid_constant__ ColumnPlan plan, const __grid_constant__ Task task,
                  const Board board, const ScanKind kind) {
  using Accumulator = typename Task::Accumulator;
  constexpr int run_items = ColumnThread<Task>::run_items;
  wait_for_earlier_work();
  if (plan.short_length != 0) return scan_short_columns(plan, task, kind);

  prefetch_ahead(plan.prefetch, task.source);
  const bool split = plan.split.pieces > 1;
  const ColumnThread<Task> thread(plan, task);
  if (split) prefetch_nodes<Accumulator>(board, plan.split, column_radix_bits, thread.seat());
  const int last = thread.tiles() - 1;
#pragma unroll 1
  for (int tile = 0; tile <= last; ++tile) {
    Accumulator values[run_items];
    thread.load(tile, values);
    thread.share(tile, scan_values<run_items>(task.op, values, kind, opening_at(task, thread.first(tile))));
    add_earlier<run_items>(task.op, values, [&](const auto& add) {
      thread.groups(tile, thread.column()).earlier(task.op, thread.group, add);
      thread.stack(thread.column()).earlier(tile, add);
    });
    if (tile < last) thread.keep_total(tile);

    if (split && tile < last) {
#pragma unroll
      for (int k = 0; k < run_items; ++k) thread.parked(k) = values[k];
      continue;
    }
    if (split) {
      // One level at a time, since the run leaves no registers for more.
      const Seat seat = thread.seat();
      look_back<Algorithm::scan, 1>(task.op, board, plan.split, column_radix_bits, seat,
                                    thread.piece_total(last, seat.line), thread.piece_totals(seat.line));
      __syncthreads();
    }
    thread.finish(tile, values);
    if (split && tile > 0) {
#pragma unroll
      for (int k = 0; k < run_items; ++k) values[k] = thread.parked(k);
      thread.finish(0, values);
    }
  }
}

}  // namespace treefold::detail::gpu
