#include "treefold/cpu/plan.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "treefold/core/message.hpp"
#include "treefold/cpu/scratch.hpp"

namespace treefold::detail::cpu {
namespace {

// The largest power of two that is no more than `limit`, and at least 1.
std::int64_t power_of_two_within(std::int64_t limit) {
  return static_cast<std::int64_t>(
      std::bit_floor(static_cast<std::uint64_t>(std::max<std::int64_t>(limit, 1))));
}

class Planner {
 public:
  Planner(const Lines& lines, const Workload& workload, const Tuning& tuning)
      : lines_(lines),
        workload_(workload),
        tuning_(tuning),
        scans_(workload.algorithm == Algorithm::scan),
        length_(std::max<std::int64_t>(lines.length, 1)) {}

  Plan plan() {
    const std::int64_t worth_waking = lines_.count * length_ / tuning_.elements_per_thread;
    plan_.threads = static_cast<int>(std::clamp<std::int64_t>(worth_waking, 1, workload_.threads));
    plan_.panel_axis = panel_axis();
    const bool in_rows = across().extent >= tuning_.fewest_lines_in_row && suits_rows();
    plan_.strategy = in_rows ? Strategy::rows : Strategy::runs;
    plan_.width = std::min(in_rows ? row_width() : run_width(), across().extent);
    plan_.tile_width = in_rows || reads_runs_together() ? plan_.width : 1;
    plan_.tile_length =
        in_rows ? rows_in_tile() : run_length(interleaved() || crossed() ? plan_.tile_width : 1);
    plan_.panels = sheets() * divide_up(across().extent, plan_.width);
    if (scans_ && !in_rows && lines_.count * length_ >= elements_in(tuning_.uncached_result_bytes))
      plan_.stores = Stores::past_caches;
    share_among_threads();
    return plan_;
  }

 private:
  [[nodiscard]] const Axis& across() const { return lines_.across[plan_.panel_axis]; }
  // How many times the other axes repeat the panel axis.
  [[nodiscard]] std::int64_t sheets() const { return lines_.count / across().extent; }
  [[nodiscard]] std::int64_t elements_in(std::int64_t bytes) const {
    return std::max<std::int64_t>(bytes / workload_.element_bytes, 1);
  }
  [[nodiscard]] std::int64_t distance(Offsets step) const {
    return std::abs(step.in) + (scans_ ? std::abs(step.out) : 0);
  }

  [[nodiscard]] std::int64_t shortest_piece() const {
    return power_of_two_within(2 * tuning_.piece_length_per_byte * workload_.element_bytes - 1);
  }

  [[nodiscard]] std::int64_t shortest_run() const {
    if (lines_.along.size() > 1 || std::abs(lines_.along[0].step.in) != 1)
      return tuning_.shortest_gathered_run;
    return scans_ ? tuning_.shortest_scanned_run : tuning_.shortest_reduced_run;
  }

  // Whether the next line is nearer than some step within the first few elements of a line.
  [[nodiscard]] bool interleaved() const {
    if (across().extent == 1) return false;
    std::int64_t covered = 1;
    for (int axis = lines_.along.size() - 1; axis >= 0 && covered < tuning_.shortest_gathered_run; --axis) {
      if (distance(across().step) < distance(lines_.along[axis].step)) return true;
      covered *= std::max<std::int64_t>(lines_.along[axis].extent, 1);
    }
    return false;
  }

  // The fastest axis that makes panels worth starting, or failing that the longest.
  [[nodiscard]] int panel_axis() const {
    int longest = lines_.across.size() - 1;
    for (int axis = longest; axis >= 0; --axis) {
      if (lines_.across[axis].extent * length_ >= tuning_.smallest_panel) return axis;
      if (lines_.across[axis].extent > lines_.across[longest].extent) longest = axis;
    }
    return longest;
  }

  [[nodiscard]] bool reads_runs_together() const {
    return lines_.along.size() == 1 && !is_looked_up(lines_.along);
  }

  // Whether the input is compact along the lines and the output across them, or the reverse. One of them must
  // then be transposed, in tiles that have whole cache lines each way.
  [[nodiscard]] bool crossed() const {
    const Offsets along = lines_.along[0].step;
    const Offsets next = across().step;
    return scans_ && reads_runs_together() && length_ >= tuning_.shortest_gathered_run && along.in != 0 &&
           next.in != 0 && across().extent > 1 &&
           (std::abs(next.in) < std::abs(along.in)) != (std::abs(next.out) < std::abs(along.out));
  }

  [[nodiscard]] bool suits_rows() const {
    // Scattered reads overlap better than scattered writes, so it is the input that gets transposed.
    if (crossed()) return std::abs(across().step.out) < std::abs(lines_.along[0].step.out);
    return length_ < shortest_run() || interleaved();
  }

  // Short lines that must be transposed are read whole, in one pass over their memory.
  [[nodiscard]] std::int64_t rows_in_tile() const {
    const std::int64_t whole = interleaved() || crossed() ? 1 : power_of_two_within(2 * length_ - 1);
    const std::int64_t cached = power_of_two_within(elements_in(tuning_.gathered_panel_bytes) / plan_.width);
    constexpr std::int64_t step = std::max(rows_per_reduced_step, rows_per_scanned_step);
    return std::max(step, std::min(std::max(whole, cached), power_of_two_within(tuning_.most_rows_in_tile)));
  }

  [[nodiscard]] std::int64_t run_length(std::int64_t lines_together) const {
    const std::int64_t usual = power_of_two_within(elements_in(tuning_.run_bytes) / lines_together);
    const Axes& along = lines_.along;
    if (along.size() == 1) return usual;
    const Offsets down = along[along.size() - 2].step;
    const Offsets step = along.back().step;
    if (std::abs(down.in) >= std::abs(step.in) && std::abs(down.out) >= std::abs(step.out)) return usual;
    const std::int64_t longest = elements_in(tuning_.transposed_run_bytes);
    const std::int64_t wanted = 2 * elements_in(cache_line_bytes) * std::min(along.back().extent, longest);
    return std::max(usual, power_of_two_within(std::min(wanted, longest)));
  }

  [[nodiscard]] std::int64_t run_width() const {
    if (crossed()) return tuning_.crossed_lines;
    return interleaved() ? across().extent : std::max<std::int64_t>(run_length(1) / length_, 1);
  }

  [[nodiscard]] std::int64_t row_width() const {
    const std::int64_t granule = elements_in(cache_line_bytes);
    const auto whole_granules = [&](std::int64_t width) { return divide_up(width, granule) * granule; };
    // What each line adds to the memory that one position of the panel spans.
    const std::int64_t spacing =
        std::clamp<std::int64_t>(std::abs(across().step.in), 1, tuning_.smallest_panel);
    const std::int64_t widest = whole_granules(std::min(
        elements_in(tuning_.row_bytes), divide_up(elements_in(tuning_.gathered_panel_bytes), spacing)));
    std::int64_t cuts = divide_up(across().extent, widest);
    // Cutting a reduction's lines is free, so if they are long enough its rows stay wide.
    const bool cut_lines_instead = !scans_ && length_ / shortest_piece() >= 2 * plan_.threads;
    if (!cut_lines_instead && !goes_round(sheets() * cuts)) {
      const std::int64_t even =
          divide_up(divide_up(sheets() * cuts, plan_.threads) * plan_.threads, sheets());
      cuts = std::max(cuts, std::min(even, across().extent / elements_in(tuning_.narrowest_row_bytes)));
    }
    return whole_granules(divide_up(across().extent, cuts));
  }

  // Whether this many panels keep every thread busy to about the end.
  [[nodiscard]] bool goes_round(std::int64_t panels) const {
    return panels % plan_.threads == 0 || panels >= plan_.threads * tuning_.items_per_thread;
  }

  void share_among_threads() {
    const std::int64_t items = plan_.threads == 1 ? 1 : plan_.threads * tuning_.items_per_thread;
    const std::int64_t wanted = scans_ ? elements_in(tuning_.scanned_piece_bytes) / plan_.width
                                       : length_ / divide_up(items, plan_.panels);
    const std::int64_t piece_length = std::max(power_of_two_within(wanted), shortest_piece());
    if (goes_round(plan_.panels) || piece_length >= length_) {
      plan_.piece_length = lines_.length;
      plan_.panels_per_item = std::max<std::int64_t>(plan_.panels / items, 1);
    } else {
      plan_.piece_length = piece_length;
      plan_.pieces = divide_up(length_, piece_length);
      plan_.tile_length = std::min(plan_.tile_length, piece_length);
    }
    plan_.threads = static_cast<int>(std::min<std::int64_t>(plan_.threads, plan_.panels * plan_.pieces));
  }

  const Lines& lines_;
  const Workload& workload_;
  const Tuning& tuning_;
  bool scans_;
  std::int64_t length_;  // an empty line is as much work as one element
  Plan plan_;
};

}  // namespace

Plan make_plan(const Lines& lines, const Workload& workload, const Tuning& tuning) {
  return Planner(lines, workload, tuning).plan();
}

std::string to_string(const Plan& plan) {
  return join(plan.strategy == Strategy::runs ? "runs" : "rows", ", tiles ", plan.tile_length, " x ",
              plan.tile_width, ", panels ", plan.panels, " x ", plan.width, " on axis ", plan.panel_axis,
              ", pieces ", plan.pieces, " x ", plan.piece_length, ", threads ", plan.threads,
              plan.stores == Stores::cached ? "" : ", past the caches");
}

Panel locate_panel(const Lines& lines, const Plan& plan, std::int64_t index) {
  Panel panel = {lines.origin, 0};
  for (int number = lines.across.size() - 1; number >= 0; --number) {
    const Axis& axis = lines.across[number];
    const std::int64_t width = number == plan.panel_axis ? plan.width : 1;
    std::int64_t first = index * width;
    if (number > 0) {
      const std::int64_t choices = divide_up(axis.extent, width);
      first = index % choices * width;
      index /= choices;
    }
    panel.place = panel.place + axis.step * first;
    if (number == plan.panel_axis) panel.width = std::min(width, axis.extent - first);
  }
  return panel;
}

}  // namespace treefold::detail::cpu
