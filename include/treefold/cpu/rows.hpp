// Kernels for rows: each lane follows a line of its own, so they need no shuffles.
#pragma once

#include "treefold/cpu/packs.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

// Calls `visit(packs, column)` for whole packs of columns, and then for single ones.
template <class Operator, class Visit>
TREEFOLD_HOST_INLINE void for_each_pack(const Operator& op, std::int64_t width, const Visit visit) {
  std::int64_t column = 0;
  const Singles<Operator> singles{op};
  if constexpr (fills_vectors<Operator>) {
    const Vectors<Operator> vectors{op};
    for (; column + vectors.lanes <= width; column += vectors.lanes) visit(vectors, column);
    using Narrow = Packs<Operator, 16>;
    if (1 < Narrow::lanes && Narrow::lanes < vectors.lanes && column + Narrow::lanes <= width) {
      visit(Narrow{op}, column);
      column += Narrow::lanes;
    }
    // The second condition tells the compiler that this loop is not worth vectorising.
    for (int left = 3; column < width && left > 0; ++column, --left) visit(singles, column);
  } else {
    TREEFOLD_INDEPENDENT
    for (; column < width; ++column) visit(singles, column);
  }
}

// Asks for what a step of `count` rows, or the next one, will reach soon after a pack at `column`. The
// processor's own prefetching follows neither rows that share pages nor many rows at once.
template <int count, int lanes, class T>
TREEFOLD_HOST_INLINE void prefetch_rows(Rows<T> rows, std::int64_t column, std::int64_t width) {
  if constexpr (lanes > 1) {
    if (rows.pitch == width) return prefetch_after<count * lanes>(rows.first + count * (width + column));
    if (column * sizeof(T) % cache_line_bytes != 0) return;
    const std::int64_t ahead = column + std::min<std::int64_t>(row_prefetch_bytes / sizeof(T), width);
    const T* const first = ahead < width ? rows.first + ahead : rows[count] + (ahead - width);
    TREEFOLD_UNROLL
    for (int row = 0; row < count; ++row) __builtin_prefetch(first + row * rows.pitch);
  }
}

// Column by column. `combined` may be either operand.
template <class Operator, class Accumulator>
[[gnu::noinline]] void combine_rows(const Operator& op, const Accumulator* earlier, const Accumulator* later,
                                    Accumulator* combined, std::int64_t width) {
  for_each_pack(op, width, [=](const auto& packs, std::int64_t column) {
    packs.store(packs(packs.load(earlier + column), packs.load(later + column)), combined + column);
  });
}

template <class Operator>
[[gnu::noinline]] void finish_row(const Operator& op, const typename Operator::Accumulator* totals,
                                  typename Operator::Output* results, std::int64_t width) {
  for_each_pack(op, width, [=](const auto& packs, std::int64_t column) {
    packs.finish(packs.load(totals + column), results + column);
  });
}

// The total of each column of `count` rows, the first of which is at `position` in the lines.
template <int count, class Operator>
[[gnu::noinline]] void reduce_rows(const Operator& op, Rows<const typename Operator::Value> values,
                                   std::int64_t position, std::int64_t width,
                                   typename Operator::Accumulator* totals) {
  for_each_pack(op, width, [=]<class Packing>(const Packing& packs, std::int64_t column) {
    if constexpr (count == rows_per_reduced_step) prefetch_rows<count, Packing::lanes>(values, column, width);
    typename Packing::Pack run[count];
    TREEFOLD_UNROLL
    for (int row = 0; row < count; ++row) run[row] = packs.enter(values[row] + column, position + row);
    packs.store(reduce_run<count>(packs, run), totals + column);
  });
}

// Which row wins is as good as random, so these two choose with masks, where a branch would be mispredicted.
template <int count, class T>
[[gnu::noinline]] void reduce_rows(const ArgExtremum<T>& op, Rows<const T> values, std::int64_t position,
                                   std::int64_t width, typename ArgExtremum<T>::Accumulator* totals) {
  const Extremum<T> extremum = op.extremum;
  BitsOf<T> keys[searched_stretch];
  BitsOf<T> winners[searched_stretch];
  for (std::int64_t first = 0; first < width; first += searched_stretch) {
    const std::int64_t columns = std::min<std::int64_t>(width - first, searched_stretch);
    for (std::int64_t i = 0; i < columns; ++i) {
      BitsOf<T> best = 0;
      BitsOf<T> winner = 0;
      TREEFOLD_UNROLL
      for (int row = 0; row < count; ++row) {
        const BitsOf<T> key = extremum.enter(values[row][first + i], 0);
        winner ^= (winner ^ static_cast<BitsOf<T>>(row)) & -static_cast<BitsOf<T>>(key > best);
        best = std::max(best, key);
      }
      keys[i] = best;
      winners[i] = winner;
    }
    for (std::int64_t i = 0; i < columns; ++i)
      totals[first + i] = {keys[i], position + static_cast<std::int64_t>(winners[i])};
  }
}

template <class T, class Accumulator>
[[gnu::noinline]] void combine_rows(const ArgExtremum<T>& /*op*/, const Accumulator* earlier,
                                    const Accumulator* later, Accumulator* combined, std::int64_t width) {
  for (std::int64_t i = 0; i < width; ++i) {
    const auto [key, position] = earlier[i];
    const auto [later_key, later_position] = later[i];
    const std::int64_t later_wins =
        -static_cast<std::int64_t>(later_key > key);  // no padding here, so a tie is the earlier's
    combined[i] = {std::max(key, later_key), position ^ ((position ^ later_position) & later_wins)};
  }
}

// What a step of a scan needs to know of everything before it.
template <class Accumulator>
struct Earlier {
  Rows<const Accumulator> totals;  // of the blocks before the step, largest first; a column for each line
  int depth;                       // how many rows of those there are
  std::int64_t position;           // of the step in its lines
  ScanKind kind;
  const Accumulator& start;  // the result of no elements
};

// Scans each column of `count` rows, and leaves the column's own total in `totals`.
template <int count, class Operator, class Accumulator>
[[gnu::noinline]] void scan_rows(const Operator& op, Rows<const typename Operator::Value> values,
                                 Rows<typename Operator::Output> results, std::int64_t width,
                                 const Earlier<Accumulator>& earlier, Accumulator* totals) {
  const Rows<const Accumulator> blocks = earlier.totals;
  const int depth = earlier.depth;
  const std::int64_t position = earlier.position;
  const bool exclusive = earlier.kind == ScanKind::exclusive;
  const Accumulator nothing = depth == 0 ? earlier.start : op.neutral();
  for_each_pack(op, width, [=]<class Packing>(const Packing& packs, std::int64_t column) {
    if constexpr (count == rows_per_scanned_step) {
      prefetch_rows<count, Packing::lanes>(values, column, width);
      prefetch_rows<count, Packing::lanes>(results, column, width);
    }
    typename Packing::Pack run[count];
    TREEFOLD_UNROLL
    for (int row = 0; row < count; ++row) run[row] = packs.enter(values[row] + column, position + row);
    scan_run<count>(packs, run);
    packs.store(run[count - 1], totals + column);
    if (exclusive) {
      TREEFOLD_UNROLL
      for (int row = count - 1; row > 0; --row) run[row] = run[row - 1];
      run[0] = packs.spread(nothing);
    }
    for (int block = depth - 1; block >= 0; --block) {
      // g++ 12 would vectorise this loop for a pair of floats, with loads from rows before the first.
      asm volatile("");
      prepend<count>(packs, packs.load(blocks[block] + column), run);
    }
    TREEFOLD_UNROLL
    for (int row = 0; row < count; ++row) packs.finish(run[row], results[row] + column);
  });
}

// For an associative operator: scans one row, given the total of all before it, and updates that.
template <class Operator>
[[gnu::noinline]] void scan_row_onto(const Operator op, const typename Operator::Value* values,
                                     typename Operator::Output* results, std::int64_t position,
                                     std::int64_t width, ScanKind kind,
                                     typename Operator::Accumulator* carries) {
  TREEFOLD_INDEPENDENT
  for (std::int64_t column = 0; column < width; ++column) {
    const auto before = carries[column];
    const auto after = op(before, op.enter(values[column], position));
    carries[column] = after;
    results[column] = op.finish(kind == ScanKind::exclusive ? before : after);
  }
}

// The first such row, which has nothing before it.
template <class Operator, class Accumulator>
[[gnu::noinline]] void scan_first_row(const Operator& op, Rows<const typename Operator::Value> values,
                                      typename Operator::Output* results, std::int64_t width,
                                      const Earlier<Accumulator>& earlier, Accumulator* carries) {
  reduce_rows<1>(op, values, earlier.position, width, carries);
  if (earlier.kind == ScanKind::exclusive) {
    std::fill_n(results, width, op.finish(earlier.start));
  } else {
    finish_row(op, carries, results, width);
  }
}

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
