#include "treefold/plan/tiles.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "plan/tile_walk.hpp"
#include "treefold/core/message.hpp"

namespace treefold::detail::gpu {
namespace {

constexpr int bank_vectors = 8;  // one row of shared memory's banks
constexpr Axis no_axis = {1, {}};

class Planner {
 public:
  Planner(const Lines& lines, const Request& request, const Tuning& tuning, TilePlan& plan)
      : lines_(lines),
        request_(request),
        run_(request.run),
        tuning_(tuning),
        plan_(plan),
        scan_(request.algorithm == Algorithm::scan),
        most_threads_(std::min(scan_ ? tuning.scan_tile_threads : tuning.reduce_tile_threads,
                               floor_power_of_two(usual_shared_bytes / run_.bytes))),
        written_axis_(written_axis(lines, request, tuning)),
        columnar_(written_axis_ >= 0 || is_columnar(lines, &Offsets::in) ||
                  stretches_interleave(lines, request, tuning) ||
                  (scan_ && is_columnar(lines, &Offsets::out))) {}

  void plan() {
    plan_.length = lines_.length;
    plan_.origin = lines_.origin;
    plan_.inner = no_axis;
    plan_.inner_lines = 1;
    if (written_axis_ >= 0) outer_axis_ = written_axis_;
    plan_.outer = lines_.across[outer_axis_];
    plan_.split.pieces = plan_.tiles_in_piece = 1;

    // Half the preferred width is worth it if the lines then need not be split.
    const int most_columns =
        std::min({tuning_.tile_column_bytes / run_.item_bytes, warp_size, most_threads_ / 2});
    const int width = columnar_ ? at_most(plan_.outer.extent, std::max(most_columns, 1)) : 1;
    const int least_width = plan_.outer.extent <= most_columns ? width : divide_up(width, 2);
    if (divide_up<std::int64_t>(lines_.length, run_.items) <= most_threads_ / least_width) {
      fit_whole_lines();
    } else {
      split_lines(width);
    }
    number_blocks();
    lay_out_board(request_, piece_shape(), tuning_, plan_.split, plan_.grid);
    plan_.written_lines = written_axis_ >= 0 && plan_.inner_lines.value() > 1 ? plan_.outer_lines : 1;
    plan_.last_inner_lines = static_cast<int>((plan_.inner.extent - 1) % plan_.inner_lines.value()) + 1;
    plan_.last_outer_lines = static_cast<int>((plan_.outer.extent - 1) % plan_.outer_lines) + 1;

    plan_.totals_at = plan_.outer_lines * plan_.inner_lines.value() * plan_.line_bytes;
    plan_.totals_per_line =
        std::bit_width(static_cast<unsigned>(scan_ ? plan_.split.pieces - 1 : plan_.tiles_in_piece - 1)) | 1;
    const bool keeps_totals = plan_.split.pieces > 1 || plan_.tiles_in_piece > 1;
    plan_.grid.shared_bytes =
        plan_.totals_at +
        (keeps_totals ? plan_.outer_lines * plan_.totals_per_line * run_.accumulator_bytes : 0);

    plan_.load = plan_walk(plan_, lines_, request_, &Offsets::in, tuning_);
    if (scan_) plan_.store = plan_walk(plan_, lines_, request_, &Offsets::out, tuning_);
    plan_.store.plain = is_plain(request_.out);
    if (written_axis_ < 0)
      plan_.prefetch =
          plan_prefetch(lines_, request_, plan_.positions, plan_.grid.blocks, tuning_.prefetch_bytes);
  }

 private:
  // The fewest groups of at most `limit` lines, about equal, and whole sectors wide where that matters.
  [[nodiscard]] int group_size(std::int64_t extent, int limit) const {
    if (extent <= limit) return static_cast<int>(extent);
    const int sector = columnar_ ? std::max(sector_bytes / run_.item_bytes, 1) : 1;
    if (limit < 2 * sector) return limit;
    limit -= limit % sector;
    return round_up(static_cast<int>(divide_up(extent, divide_up(extent, limit))), sector);
  }

  // Adjacent columns are written to shared memory together, so their lines must start in different banks.
  [[nodiscard]] int staggered(int line_bytes) const {
    const int vectors = line_bytes / vector_bytes;
    const std::int64_t columns = lines_.across.back().extent;
    if (!columnar_) return line_bytes;
    if (columns > 4 || vectors < 16 * bank_vectors) return (vectors | 1) * vector_bytes;
    const int stagger = divide_up(bank_vectors, static_cast<int>(columns));
    return (vectors + (stagger - vectors % bank_vectors + bank_vectors) % bank_vectors) * vector_bytes;
  }

  // Of the slower axes of lines, the fastest that has the wanted extent, or else the longest.
  [[nodiscard]] int second_axis(int wanted) const {
    int best = lines_.across.size() - 2;
    for (int axis = best - 1; axis >= 0 && lines_.across[best].extent < wanted; --axis) {
      if (lines_.across[axis].extent > lines_.across[best].extent) best = axis;
    }
    return best;
  }

  void fit_whole_lines() {
    plan_.positions = static_cast<int>(lines_.length);
    const int runs = std::max(divide_up(plan_.positions, run_.items), 1);
    plan_.runs = runs;
    int capacity = most_threads_ / runs;
    if (runs == 1) {
      // A short line needs no node, and only the chunks that it fills.
      const int chunks = divide_up(plan_.positions, run_.chunk_items);
      plan_.line_bytes = (chunks * run_.chunk_items * run_.item_bytes / vector_bytes | 1) * vector_bytes;
      capacity *= run_.bytes / plan_.line_bytes;
    } else {
      plan_.line_bytes = staggered(runs * run_.bytes);
    }

    if (written_axis_ >= 0) {
      // About square, so that it both reads and writes whole sectors.
      plan_.inner = lines_.across.back();
      const int side = at_most(plan_.outer.extent, 1 << std::bit_width(static_cast<unsigned>(capacity)) / 2);
      plan_.inner_lines = group_size(plan_.inner.extent, std::min(capacity / side, warp_size));
      plan_.outer_lines = group_size(plan_.outer.extent, capacity / plan_.inner_lines.value());
    } else if (lines_.across.size() > 1 && plan_.outer.extent < capacity / 2) {
      // One axis of lines would leave the tile mostly empty.
      const int threads_for_a_line = columnar_ ? 1 : std::clamp(plan_.positions, 1, warp_size);
      plan_.inner = plan_.outer;
      plan_.inner_lines = group_size(plan_.inner.extent, most_threads_ / threads_for_a_line);
      outer_axis_ = second_axis(capacity / 2 / plan_.inner_lines.value());
      plan_.outer = lines_.across[outer_axis_];
      plan_.outer_lines = at_most(plan_.outer.extent, capacity / plan_.inner_lines.value());
    } else {
      plan_.outer_lines = group_size(plan_.outer.extent, capacity);
    }
    const int tile_runs = plan_.outer_lines * plan_.inner_lines.value() * runs;
    plan_.grid.threads = std::min(round_up(tile_runs, warp_size), most_threads_);
  }

  void split_lines(int width) {
    plan_.outer_lines = group_size(plan_.outer.extent, width);
    const int runs = floor_power_of_two(most_threads_ / plan_.outer_lines);
    plan_.runs = runs;
    plan_.positions = runs * run_.items;
    plan_.line_bytes = staggered(runs * run_.bytes);
    plan_.grid.threads = round_up(plan_.outer_lines * runs, warp_size);
    const int polls =
        scan_ ? std::max(floor_power_of_two(tuning_.tile_polls / plan_.outer_lines), 8) : warp_size;
    plan_.split.radix_bits = std::countr_zero(static_cast<unsigned>(std::min({runs, polls, warp_size})));
    // A scan holds its whole piece, so it can shrink its board only by making the tile taller.
    if (scan_ && width > 1 && !board_is_small(request_, piece_shape(), tuning_))
      return split_lines(width / 2);
    if (!scan_)
      plan_.tiles_in_piece = tiles_for_a_small_board(request_, piece_shape(), lines_.length, tuning_);
    plan_.split.pieces = checked_blocks(divide_up(lines_.length, piece_shape().positions), lines_);
  }

  [[nodiscard]] PieceShape piece_shape() const {
    return {plan_.outer_lines, std::int64_t{plan_.positions} * plan_.tiles_in_piece, plan_.split.radix_bits,
            static_cast<double>(plan_.outer.extent) /
                static_cast<double>(round_up(plan_.outer.extent, plan_.outer_lines))};
  }

  // Blocks go through the input in the order of its memory, but those that share sectors of the output go
  // together.
  void number_blocks() {
    plan_.grid.blocks = 1;
    plan_.piece_digit = plan_.inner_digit = plan_.outer_digit = -1;
    const auto add_digit = [&](std::int64_t count, Offsets step, int* role) {
      if (count == 1) return;
      plan_.grid.blocks =
          checked_blocks(plan_.grid.blocks * std::int64_t{checked_blocks(count, lines_)}, lines_);
      if (role != nullptr) *role = plan_.block_digits;
      plan_.digits[plan_.block_digits++].block = {static_cast<int>(count), step};
    };
    const auto add_groups = [&](const Axis& axis, int size, int* role) {
      add_digit(divide_up(axis.extent, size), axis.step * size, role);
    };
    const int fastest = lines_.across.size() - 1;
    const auto add_axis = [&](int axis) {
      if (axis == outer_axis_) return add_groups(plan_.outer, plan_.outer_lines, &plan_.outer_digit);
      if (axis == fastest && plan_.inner.extent > 1)
        return add_groups(plan_.inner, plan_.inner_lines.value(), &plan_.inner_digit);
      add_groups(lines_.across[axis], 1, nullptr);
    };
    const bool pieces_first = !is_columnar(lines_, &Offsets::in);
    if (pieces_first) add_digit(plan_.split.pieces, {}, &plan_.piece_digit);
    const bool written_first = written_axis_ >= 0 && plan_.split.pieces == 1;
    if (written_first) add_axis(written_axis_);
    add_axis(fastest);
    if (written_axis_ >= 0 && !written_first) add_axis(written_axis_);
    if (!pieces_first) add_digit(plan_.split.pieces, {}, &plan_.piece_digit);
    for (int axis = fastest - 1; axis >= 0; --axis) {
      if (axis != written_axis_) add_axis(axis);
    }

    if (lines_.along.size() == 1) return;
    for (int axis = lines_.along.size() - 1; axis >= 0; --axis) {
      const auto& [extent, step] = lines_.along[axis];
      plan_.digits[plan_.block_digits + plan_.line_digits++].line = {extent, step};
    }
  }

  const Lines& lines_;
  const Request& request_;
  const RunLayout& run_;
  const Tuning& tuning_;
  TilePlan& plan_;
  bool scan_;
  int most_threads_;
  int written_axis_;
  bool columnar_;
  int outer_axis_ = lines_.across.size() - 1;
};

std::string to_string(const Walk& walk) {
  constexpr auto grains = std::to_array<std::string_view>(
      {"vector", "shifted", "dealt", "transposed", "item", "converted", "scattered"});
  return join(grains.at(static_cast<std::size_t>(walk.grain)), " in a box of ", walk.box_outer, " x ",
              walk.box_positions);
}

}  // namespace

bool tiles_load_better(const Lines& lines, const Request& request, const Tuning& tuning) {
  // Rows keep enough 2-byte floats in flight one by one, and are then 10 to 25% faster.
  if (request.run.item_bytes > 1 && !request.sums_packed) return false;
  return lines.length > tuning.strided_reduce_length && can_shift(lines, request) &&
         !vectors_fit(lines, request.in, &Offsets::in);
}

TilePlan plan_tiles(const Lines& lines, const Request& request, const Tuning& tuning) {
  TilePlan plan{};
  Planner(lines, request, tuning, plan).plan();
  return plan;
}

std::string to_string(const TilePlan& plan) {
  return join("tiles: ", plan.grid.blocks, " blocks of ", plan.grid.threads, " threads; tile ",
              plan.outer_lines, " x ", plan.inner_lines.value(), " lines x ", plan.positions, "; ",
              plan.split.pieces, " pieces of ", plan.tiles_in_piece, "; load ", to_string(plan.load),
              plan.store.threads > 0 ? "; store " + to_string(plan.store) : "",
              plan.prefetch.bytes > 0 ? "; prefetch" : "");
}

}  // namespace treefold::detail::gpu
