// Plans a call on lines of one length and shares it among threads.
#pragma once

#include "treefold/cpu/target.hpp"
#include "treefold/cpu/walker.hpp"

namespace treefold::detail::cpu {
inline namespace TREEFOLD_CPU_TARGET {

template <class Operator>
inline constexpr std::int64_t element_bytes =
    std::max({sizeof(typename Operator::Value), sizeof(typename Operator::Accumulator),
              sizeof(typename Operator::Output)});

// A planned call.
template <class Task>
class Call {
 public:
  using Operator = typename Task::Operator;

  Call(const Task& task, const Lines& lines, Algorithm algorithm, int threads, const Tuning& tuning)
      : task_(task),
        lines_(lines),
        algorithm_(algorithm),
        plan_(make_plan(lines, {algorithm, element_bytes<Operator>, usable_threads(threads)}, tuning)) {}

  void reduce() const {
    if (plan_.pieces > 1) return reduce_pieces();
    for_each_panel([&](Walker<Task>& walker) {
      walker.reduce({0, lines_.length});
      walker.write_results();
    });
  }

  void scan(ScanKind kind) const {
    if (plan_.pieces > 1) return scan_pieces(kind);
    for_each_panel([&](Walker<Task>& walker) { walker.scan({0, lines_.length}, kind); });
  }

 private:
  [[nodiscard]] Panel panel_of(std::int64_t item) const {
    return locate_panel(lines_, plan_, item / plan_.pieces);
  }

  [[nodiscard]] Piece piece_of(std::int64_t item) const {
    const std::int64_t begin = item % plan_.pieces * plan_.piece_length;
    return {begin, begin + std::min(plan_.piece_length, lines_.length - begin)};
  }

  // Calls `work(walker, item)` for each item, with a walker for each thread.
  template <class Function>
  void for_each_item(std::int64_t items, int threads, const Function& work) const {
    share_out(items, threads, [&](WorkQueue& queue) {
      Walker<Task> walker(task_, lines_, plan_, algorithm_);
      while (const auto item = queue.take()) work(walker, *item);
    });
  }

  template <class Walk>
  void for_each_panel(const Walk& walk) const {
    const std::int64_t batch = plan_.panels_per_item;
    for_each_item(divide_up(plan_.panels, batch), plan_.threads,
                  [&](Walker<Task>& walker, std::int64_t item) {
                    for (std::int64_t index = item * batch;
                         index < std::min((item + 1) * batch, plan_.panels); ++index) {
                      walker.begin(locate_panel(lines_, plan_, index));
                      walk(walker);
                    }
                  });
  }

  // Reduces a piece by itself, and merges whatever that lets it.
  void sum_up(Walker<Task>& walker, std::int64_t item, PieceTotals<Operator>& pieces, Relay& relay) const {
    const Panel panel = panel_of(item);
    pieces.set(item, walker.total_of(panel, piece_of(item)), panel.width);
    relay.arrive(item, [&](std::int64_t due) { pieces.merge(due, panel_of(due).width); });
  }

  void reduce_pieces() const {
    const std::int64_t items = plan_.panels * plan_.pieces;
    PieceTotals<Operator> pieces(task_.op, plan_);
    Relay relay(items);
    for_each_item(items, plan_.threads,
                  [&](Walker<Task>& walker, std::int64_t item) { sum_up(walker, item, pieces, relay); });
    for_each_item(plan_.panels, 1, [&](Walker<Task>& walker, std::int64_t panel) {
      walker.begin(locate_panel(lines_, plan_, panel));
      walker.skip(pieces, panel, plan_.pieces);
      walker.write_results();
    });
  }

  // Summing a piece up brings it into the cache, and by then the earlier pieces' totals are usually ready. So
  // it is scanned at once, and memory is read only once. If they are not, it is left for a second pass: a
  // thread that loses its processor never stops the others.
  void scan_pieces(ScanKind kind) const {
    const std::int64_t items = plan_.panels * plan_.pieces;
    PieceTotals<Operator> pieces(task_.op, plan_);
    Relay relay(items);
    const auto scan_piece = [&](Walker<Task>& walker, std::int64_t item) {
      walker.begin(panel_of(item));
      walker.skip(pieces, item / plan_.pieces, item % plan_.pieces);
      walker.scan(piece_of(item), kind);
    };
    Scratch<std::int64_t> storage(items);
    std::int64_t* const put_off = storage.data();
    std::atomic<std::int64_t> count_put_off = 0;
    for_each_item(items, plan_.threads, [&](Walker<Task>& walker, std::int64_t item) {
      sum_up(walker, item, pieces, relay);
      if (relay.reaches(item)) return scan_piece(walker, item);
      put_off[count_put_off++] = item;
    });
    if (count_put_off == 0) return;
    for_each_item(count_put_off, plan_.threads,
                  [&](Walker<Task>& walker, std::int64_t index) { scan_piece(walker, put_off[index]); });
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
