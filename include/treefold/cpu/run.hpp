// The CPU back end's entry points, for any task. They plan a call and share it among threads.
//
//   plan.hpp                          groups lines into panels, and picks a strategy and a split
//   walker.hpp                        walks a piece of a panel, tile by tile, keeping its totals.hpp
//   transfer.hpp, convert.hpp         make each tile contiguous and of the operator's own type
//   reduce_run.hpp, scan_run.hpp      kernels with vectors along a line
//   rows.hpp                          kernels with vectors across lines
//   packs.hpp                         the operator on vectors
#pragma once

#include "treefold/cpu/target.hpp"
#include "treefold/cpu/walker.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

// A planned call.
template <class Task>
class Call {
 public:
  using Operator = typename Task::Operator;
  using Accumulator = typename Task::Accumulator;

  Call(const Task& task, const Lines& lines, Algorithm algorithm, int threads, const Tuning& tuning)
      : task_(task),
        lines_(lines),
        algorithm_(algorithm),
        plan_(make_plan(lines, {algorithm, element_bytes, usable_threads(threads)}, tuning)) {}

  void reduce() const {
    if (plan_.pieces > 1) return reduce_pieces();
    for_each_panel([&](Walker<Task>& walker, const Panel& panel, Totals<Operator>& totals) {
      walker.reduce(panel, piece(0), totals);
      walker.write_results(panel, totals);
    });
  }

  void scan(ScanKind kind) const {
    if (plan_.pieces > 1) return scan_pieces(kind);
    for_each_panel([&](Walker<Task>& walker, const Panel& panel, Totals<Operator>& totals) {
      walker.scan(panel, piece(0), kind, totals);
    });
  }

 private:
  static constexpr std::int64_t element_bytes =
      std::max({sizeof(typename Operator::Value), sizeof(Accumulator), sizeof(typename Operator::Output)});

  [[nodiscard]] Walker<Task> make_walker() const { return {task_, lines_, plan_, algorithm_}; }

  [[nodiscard]] Totals<Operator> make_totals() const {
    return {task_.op, plan_.width, lines_.length, std::popcount(task_.outside.offset) + 1};
  }

  [[nodiscard]] Piece piece(std::int64_t index) const {
    const std::int64_t begin = index * plan_.piece_length;
    return {begin, begin + std::min(plan_.piece_length, lines_.length - begin)};
  }

  template <class Walk>
  void for_each_panel(const Walk& walk) const {
    share_out(divide_up(plan_.panels, plan_.panels_per_item), plan_.threads, [&](WorkQueue& queue) {
      Walker<Task> walker = make_walker();
      Totals<Operator> totals = make_totals();
      while (const auto item = queue.take()) {
        const std::int64_t first = *item * plan_.panels_per_item;
        const std::int64_t end = std::min(first + plan_.panels_per_item, plan_.panels);
        for (std::int64_t index = first; index < end; ++index) {
          const Panel panel = locate_panel(lines_, plan_, index);
          walker.begin(panel, totals);
          walk(walker, panel, totals);
        }
      }
    });
  }

  // Every piece is reduced by itself, and then each panel merges its pieces' totals.
  void reduce_pieces() const {
    const std::int64_t items = plan_.panels * plan_.pieces;
    Scratch<Accumulator> storage(items * plan_.width);
    const Rows<Accumulator> piece_totals = {storage.data(), plan_.width};
    share_out(items, plan_.threads, [&](WorkQueue& queue) {
      Walker<Task> walker = make_walker();
      Totals<Operator> totals = make_totals();
      while (const auto item = queue.take()) {
        const Panel panel = locate_panel(lines_, plan_, *item / plan_.pieces);
        totals.clear(panel.width);
        walker.reduce(panel, piece(*item % plan_.pieces), totals);
        std::copy_n(totals.fold(), panel.width, piece_totals[*item]);
      }
    });
    share_out(plan_.panels, 1, [&](WorkQueue& queue) {
      Walker<Task> walker = make_walker();
      Totals<Operator> totals = make_totals();
      while (const auto index = queue.take()) {
        const Panel panel = locate_panel(lines_, plan_, *index);
        walker.begin(panel, totals);
        for (std::int64_t item = *index * plan_.pieces; item < (*index + 1) * plan_.pieces; ++item)
          totals.push(piece_totals[item], plan_.piece_length);
        walker.write_results(panel, totals);
      }
    });
  }

  // A thread reduces a piece, which brings it into the cache. In its turn it trades that total for the totals
  // of all the earlier pieces, and then scans from the cache. So memory is read once.
  void scan_pieces(ScanKind kind) const {
    Totals<Operator> so_far = make_totals();
    share_out(plan_.panels * plan_.pieces, plan_.threads, [&](WorkQueue& queue) {
      Walker<Task> walker = make_walker();
      Totals<Operator> own = make_totals();
      Totals<Operator> totals = make_totals();
      while (const auto item = queue.take()) {
        const Panel panel = locate_panel(lines_, plan_, *item / plan_.pieces);
        const std::int64_t index = *item % plan_.pieces;
        own.clear(panel.width);
        walker.reduce(panel, piece(index), own);
        const Accumulator* own_total = own.fold();

        if (!queue.await_turn(*item)) return;
        if (index == 0) walker.begin(panel, so_far);
        totals.continue_from(so_far);
        so_far.push(own_total, plan_.piece_length);
        queue.pass_turn();

        walker.scan(panel, piece(index), kind, totals);
      }
    });
  }

  const Task& task_;
  const Lines& lines_;
  Algorithm algorithm_;
  Plan plan_;
};

// Writes one result for each line, on at most `threads` threads (0 for the default). The source, the sink and
// the operator are called from all of them at once.
template <class Task>
void reduce_lines(const Task& task, const Lines& lines, int threads, const Tuning& tuning = {}) {
  if (lines.count > 0) Call<Task>(task, lines, Algorithm::reduce, threads, tuning).reduce();
}

// Likewise, with one result for each element. The sink may write exactly where the source reads.
template <class Task>
void scan_lines(const Task& task, const Lines& lines, ScanKind kind, int threads, const Tuning& tuning = {}) {
  if (lines.count > 0 && lines.length > 0)
    Call<Task>(task, lines, Algorithm::scan, threads, tuning).scan(kind);
}

}  // namespace TREEFOLD_CPU_TARGET
}  // namespace treefold::detail::cpu
