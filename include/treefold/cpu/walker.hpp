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

  Walker(const Task& task, const Lines& lines, const Plan& plan, Algorithm algorithm)
      : task_(task),
        plan_(plan),
        across_(lines.across[plan.panel_axis].step),
        reader_(task.source, layout(lines, plan.strategy)),
        writer_(task.sink, layout(lines, algorithm == Algorithm::reduce ? Strategy::rows : plan.strategy)),
        scratch_(std::min(plan.run_length, lines.length)) {}

  // Starts a panel's totals with what lies outside its tree.
  void begin(const Panel& panel, Totals<Operator>& totals) const {
    const Outside<Accumulator>& outside = task_.outside;
    totals.clear(panel.width);
    if (outside.has_initial) push_start(panel, totals);
    for (int block = std::popcount(outside.offset) - 1; block >= 0; --block) {
      for (std::int64_t line = 0; line < panel.width; ++line)
        totals.next()[line] = outside.totals[panel.place.totals + line * across_.totals + block];
      totals.push_outside();
    }
  }

  [[gnu::noinline]] void reduce(const Panel& panel, Piece piece, Totals<Operator>& totals) {
    if (plan_.strategy == Strategy::runs) return reduce_runs(panel, piece, totals);
    reduce_steps<rows_per_reduced_step>(panel, piece, totals);
    reduce_steps<1>(panel, piece, totals);
  }

  // Ends a reduction.
  [[gnu::noinline]] void write_results(const Panel& panel, Totals<Operator>& totals) {
    if (totals.depth() == 0) push_start(panel, totals);
    const Tile tile = {panel.place, 0, 1, panel.width};
    finish_row(task_.op, totals.fold(), writer_.open(tile).first, panel.width);
    writer_.close(tile);
  }

  [[gnu::noinline]] void scan(const Panel& panel, Piece piece, ScanKind kind, Totals<Operator>& totals) {
    if (plan_.strategy == Strategy::runs) return scan_runs(panel, piece, kind, totals);
    if constexpr (!Operator::associative) scan_steps<rows_per_scanned_step>(panel, piece, kind, totals);
    scan_steps<1>(panel, piece, kind, totals);
  }

 private:
  [[nodiscard]] TileLayout layout(const Lines& lines, Strategy strategy) const {
    if (strategy == Strategy::runs)
      return {lines.along, across_, lines.along.back().step, std::min(plan_.run_length, lines.length)};
    constexpr std::int64_t most_rows = std::max(rows_per_reduced_step, rows_per_scanned_step);
    return {lines.along, across_, across_,
            plan_.width * std::clamp<std::int64_t>(lines.length, 1, most_rows)};
  }

  // As `enter` takes it: in the whole line, of which the call may cover only a piece.
  [[nodiscard]] std::int64_t true_position(std::int64_t position) const {
    return static_cast<std::int64_t>(task_.outside.offset + static_cast<std::uint64_t>(position));
  }

  [[nodiscard]] Earlier<Accumulator> earlier(const Totals<Operator>& totals, std::int64_t position,
                                             ScanKind kind) const {
    return {totals.rows(), totals.depth(), true_position(position), kind, task_.outside.start};
  }

  [[gnu::noinline]] void push_start(const Panel& panel, Totals<Operator>& totals) const {
    std::fill_n(totals.next(), panel.width, task_.outside.start);
    totals.push_outside();
  }

  // The lines advance together, so that interleaved ones share what is in the cache.
  void reduce_runs(const Panel& panel, Piece piece, Totals<Operator>& totals) {
    for (; piece.begin < piece.end; piece.begin += plan_.run_length) {
      Tile tile = {panel.place, piece.begin, std::min(plan_.run_length, piece.end - piece.begin), 1};
      Accumulator* row = totals.next();
      for (std::int64_t line = 0; line < panel.width; ++line, tile.place = tile.place + across_)
        row[line] = reduce_values(task_.op, reader_.read(tile).first, true_position(piece.begin), tile.length,
                                  scratch_.data());
      totals.push(plan_.run_length);
    }
  }

  void scan_runs(const Panel& panel, Piece piece, ScanKind kind, Totals<Operator>& totals) {
    for (; piece.begin < piece.end; piece.begin += plan_.run_length) {
      Tile tile = {panel.place, piece.begin, std::min(plan_.run_length, piece.end - piece.begin), 1};
      Earlier<Accumulator> before = earlier(totals, piece.begin, kind);
      Accumulator* row = Operator::associative ? totals.carries() : totals.next();
      for (std::int64_t line = 0; line < panel.width; ++line, ++before.totals.first) {
        row[line] = scan_values(task_.op, reader_.read(tile).first, writer_.open(tile).first, tile.length,
                                before, scratch_.data());
        writer_.close(tile);
        tile.place = tile.place + across_;
      }
      // No step follows a short one, which has no true total.
      if (!Operator::associative && piece.end - piece.begin > plan_.run_length) totals.push(plan_.run_length);
    }
  }

  // Takes steps of `count` rows off the front of the piece, for as long as it has that many.
  template <int count>
  void reduce_steps(const Panel& panel, Piece& piece, Totals<Operator>& totals) {
    for (; piece.end - piece.begin >= count; piece.begin += count) {
      const auto values = reader_.read({panel.place, piece.begin, count, panel.width});
      reduce_rows<count>(task_.op, values, true_position(piece.begin), panel.width, totals.next());
      totals.push(count);
    }
  }

  template <int count>
  void scan_steps(const Panel& panel, Piece& piece, ScanKind kind, Totals<Operator>& totals) {
    for (; piece.end - piece.begin >= count; piece.begin += count) {
      const Tile tile = {panel.place, piece.begin, count, panel.width};
      const auto values = reader_.read(tile);
      const auto results = writer_.open(tile);
      const Earlier<Accumulator> before = earlier(totals, piece.begin, kind);
      if constexpr (!Operator::associative) {
        scan_rows<count>(task_.op, values, results, panel.width, before, totals.next());
        if (piece.end - piece.begin > count) totals.push(count);
      } else if (before.depth == 0) {
        scan_first_row(task_.op, values, results[0], panel.width, before, totals.carries());
      } else {
        scan_row_onto(task_.op, values[0], results[0], before.position, panel.width, kind, totals.carries());
      }
      writer_.close(tile);
    }
  }

  const Task& task_;
  const Plan& plan_;
  Offsets across_;
  TileReader<typename Task::Source, typename Operator::Value> reader_;
  TileWriter<typename Task::Sink, typename Operator::Output> writer_;
  Scratch<Accumulator> scratch_;
};

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
