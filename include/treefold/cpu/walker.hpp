// One thread's walk along a panel: read a tile, run a kernel, keep the totals.
#pragma once

#include "treefold/cpu/reduce_run.hpp"
#include "treefold/cpu/rows.hpp"
#include "treefold/cpu/scan_run.hpp"
#include "treefold/cpu/totals.hpp"
#include "treefold/cpu/transfer.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

// Positions in a line. `begin` is a multiple of a power of two that is at least the length.
struct Piece {
  std::int64_t begin;
  std::int64_t end;
};

template <class Task>
class Walker {
 public:
  using Operator = typename Task::Operator;
  using Accumulator = typename Task::Accumulator;

  [[gnu::noinline]] Walker(const Task& task, const Lines& lines, const Plan& plan, Algorithm algorithm)
      : task_(task),
        plan_(plan),
        across_(lines.across[plan.panel_axis].step),
        reader_(task.source, tile_layout(lines)),
        writer_(task.sink, algorithm == Algorithm::scan
                               ? tile_layout(lines)
                               : TileLayout{lines.along, across_, Strategy::rows, plan.width}),
        stores_(writer_.is_direct() ? plan.stores : Stores::cached),
        scratch_(std::min(plan.tile_length, lines.length)),
        totals_(task.op, plan.width, lines.length, std::popcount(task.outside.offset) + 1) {}

  // Moves to the start of a panel, behind which lies only what is outside its tree.
  [[gnu::noinline]] void begin(const Panel& panel) {
    const Outside<Accumulator>& outside = task_.outside;
    panel_ = panel;
    totals_.clear(panel_.width);
    if (outside.has_initial) push_start();
    for (int block = std::popcount(outside.offset) - 1; block >= 0; --block) {
      const auto* kept = outside.totals + panel_.place.per_line + block;
      for (std::int64_t line = 0; line < panel_.width; ++line)
        totals_.next()[line] = Kept<Accumulator>::accumulator(kept[line * across_.per_line]);
      totals_.push_outside();
    }
  }

  // Moves past the panel's first `count` pieces, whose totals are known.
  [[gnu::noinline]] void skip(const PieceTotals<Operator>& pieces, std::int64_t panel, std::int64_t count) {
    pieces.push_onto(totals_, panel, count, panel_.width);
  }

  // One piece alone, as a row that lasts until the next call.
  const Accumulator* total_of(const Panel& panel, Piece piece) {
    panel_ = panel;
    totals_.clear(panel_.width);
    reduce(piece);
    return totals_.fold();
  }

  [[gnu::noinline]] void reduce(Piece piece) {
    for (; piece.begin < piece.end; piece.begin += plan_.tile_length) {
      if (plan_.strategy == Strategy::runs) {
        reduce_runs(piece);
      } else {
        reduce_columns(piece);
      }
    }
  }

  // Ends a reduction.
  [[gnu::noinline]] void write_results() {
    if (totals_.depth() == 0) push_start();
    if constexpr (can_keep_totals<Task>) {
      if (task_.outside.keeps_totals) return keep_totals();
    }
    if constexpr (can_average<Task>) {
      if (task_.outside.average.how != Averaging::none) return write_averages();
    }
    const Tile tile = {panel_.place, 0, 1, panel_.width};
    finish_row(task_.op, totals_.fold(), writer_.open(tile).first, panel_.width);
    writer_.close(tile);
  }

  [[gnu::noinline]] void scan(Piece piece, ScanKind kind) {
    for (; piece.begin < piece.end; piece.begin += plan_.tile_length) {
      if (plan_.strategy == Strategy::runs) {
        scan_runs(piece, kind);
      } else {
        scan_columns(piece, kind);
      }
    }
    complete(stores_);
  }

 private:
  using Values = Rows<const typename Operator::Value>;
  using Results = Rows<typename Operator::Output>;

  [[nodiscard]] TileLayout tile_layout(const Lines& lines) const {
    return {lines.along, across_, plan_.strategy,
            plan_.tile_width * std::min(plan_.tile_length, lines.length)};
  }

  // The tile that starts a piece, from one of the panel's lines on.
  [[nodiscard]] Tile leading_tile(Piece piece, std::int64_t line = 0) const {
    return {panel_.place + across_ * line, piece.begin, std::min(plan_.tile_length, piece.end - piece.begin),
            std::min(plan_.tile_width, panel_.width)};
  }

  TREEFOLD_HOST_INLINE Values read(const Tile& tile) {
    if constexpr (OpensLines<Operator>) {
      if (true_position(tile.position) == 0) {
        const auto values = reader_.copy_in(tile);
        for (std::int64_t line = 0; line < tile.width; ++line) {
          auto& first = plan_.strategy == Strategy::runs ? values[line][0] : values[0][line];
          first = task_.op.open(first, tile.place.per_line + line * across_.per_line);
        }
        return values.as_const();
      }
    }
    return reader_.read(tile);
  }

  void keep_totals() {
    const Accumulator* totals = totals_.fold();
    for (std::int64_t line = 0; line < panel_.width; ++line)
      keep_total(task_, panel_.place.out + line * across_.out, totals[line]);
  }

  void write_averages() {
    const Accumulator* totals = totals_.fold();
    for (std::int64_t line = 0; line < panel_.width; ++line)
      store_average(task_.sink, panel_.place.out + line * across_.out, totals[line], task_.outside.average);
  }

  // As `enter` takes it: in the whole line, of which the call may cover only a piece.
  [[nodiscard]] std::int64_t true_position(std::int64_t position) const {
    return static_cast<std::int64_t>(task_.outside.offset + static_cast<std::uint64_t>(position));
  }

  [[nodiscard]] Earlier<Accumulator> earlier(std::int64_t position, ScanKind kind) const {
    return {totals_.rows(), totals_.depth(), true_position(position), kind, task_.outside.start};
  }

  [[gnu::noinline]] void push_start() {
    std::fill_n(totals_.next(), panel_.width, task_.outside.start);
    totals_.push_outside();
  }

  // Each of these four handles the first `tile_length` positions of a piece, in all of the panel's lines, so
  // that interleaved lines share what is in the cache.
  void reduce_runs(Piece piece) {
    for (std::int64_t first = 0; first < panel_.width; first += plan_.tile_width) {
      const Tile tile = leading_tile(piece, first);
      const Values values = read(tile);
      Accumulator* const row = totals_.next() + first;
      for (std::int64_t line = 0; line < tile.width; ++line)
        row[line] =
            reduce_values(task_.op, values[line], true_position(piece.begin), tile.length, scratch_.data());
    }
    totals_.push(plan_.tile_length);
  }

  void scan_runs(Piece piece, ScanKind kind) {
    Earlier<Accumulator> before = earlier(piece.begin, kind);
    Accumulator* const row = Operator::associative ? totals_.carries() : totals_.next();
    for (std::int64_t first = 0; first < panel_.width; first += plan_.tile_width) {
      const Tile tile = leading_tile(piece, first);
      const Values values = read(tile);
      const Results results = writer_.open(tile);
      for (std::int64_t line = 0; line < tile.width; ++line, ++before.totals.first)
        row[first + line] =
            scan_values(task_.op, values[line], results[line], tile.length, before, scratch_.data(), stores_);
      writer_.close(tile);
    }
    // No tile follows a short one, which has no true total.
    if (!Operator::associative && piece.end - piece.begin > plan_.tile_length)
      totals_.push(plan_.tile_length);
  }

  void reduce_columns(Piece piece) {
    const Tile tile = leading_tile(piece);
    Values values = read(tile);
    piece.end = tile.position + tile.length;
    reduce_steps<rows_per_reduced_step>(piece, values);
  }

  void scan_columns(Piece piece, ScanKind kind) {
    const Tile tile = leading_tile(piece);
    const Values values = read(tile);
    scan_steps<Operator::associative ? 1 : rows_per_scanned_step>(piece, tile.length, values,
                                                                  writer_.open(tile), kind);
    writer_.close(tile);
  }

  // Steps of in-between sizes save passes over the totals, which shows only with vectors.
  static constexpr int shorter_step(int count) { return fills_vectors<Operator> ? count / 2 : 1; }

  // Takes steps of `count` rows for as long as there are that many, and then shorter ones.
  template <int count>
  void reduce_steps(Piece piece, Values values) {
    for (; piece.end - piece.begin >= count; piece.begin += count, values.first = values[count]) {
      reduce_rows<count>(task_.op, values, true_position(piece.begin), panel_.width, totals_.next());
      totals_.push(count);
    }
    if constexpr (count > 1) reduce_steps<shorter_step(count)>(piece, values);
  }

  // Likewise, for the piece's first `rows`.
  template <int count>
  void scan_steps(Piece piece, std::int64_t rows, Values values, Results results, ScanKind kind) {
    for (; rows >= count; rows -= count, piece.begin += count) {
      const Earlier<Accumulator> before = earlier(piece.begin, kind);
      if constexpr (!Operator::associative) {
        scan_rows<count>(task_.op, values, results, panel_.width, before, totals_.next());
        if (piece.end - piece.begin > count) totals_.push(count);
      } else if (before.depth == 0) {
        scan_first_row(task_.op, values, results[0], panel_.width, before, totals_.carries());
      } else {
        scan_row_onto(task_.op, values[0], results[0], before.position, panel_.width, kind,
                      totals_.carries());
      }
      values.first = values[count];
      results.first = results[count];
    }
    if constexpr (count > 1) scan_steps<shorter_step(count)>(piece, rows, values, results, kind);
  }

  const Task& task_;
  const Plan& plan_;
  Offsets across_;
  TileReader<typename Task::Source, typename Operator::Value> reader_;
  TileWriter<typename Task::Sink, typename Operator::Output> writer_;
  Stores stores_;
  Scratch<Accumulator> scratch_;
  Panel panel_{};
  Totals<Operator> totals_;
};

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
