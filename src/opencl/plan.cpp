#include "opencl/plan.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <optional>

namespace treefold::detail::opencl {
namespace {

int bits_for(std::int64_t count) {
  return count <= 1 ? 0 : static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count - 1)));
}

std::int64_t power_of_two_within(std::int64_t number) {
  return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(number)));
}

bool lie_side_by_side(const Lines& lines) {
  const std::int64_t between = lines.across.back().step.in;
  return lines.count > 1 && between != 0 &&
         (lines.length <= 1 || between < std::abs(lines.along.back().step.in));
}

bool is_large(const Lines& lines, const Tuning& tuning) {
  return lines.count * lines.length >= tuning.specialise_from;
}

Plan cut(const Lines& lines, const Tuning& tuning, Strategy strategy, int run_bits, int piece_bits) {
  return {strategy,
          is_large(lines, tuning),
          lie_side_by_side(lines),
          run_bits,
          piece_bits,
          std::max<std::int64_t>(divide_up(lines.length, std::int64_t{1} << piece_bits), 1)};
}

// Only a specialised program can afford to find a line for each element.
std::int64_t team_for(const Lines& lines, const Plan& plan, const Tuning& tuning) {
  if (!plan.specialised || plan.side_by_side || plan.pieces > 1 || lines.across.size() > 1) return 1;
  const std::int64_t wanted = std::max<std::int64_t>(tuning.carriers / plan.lanes, 1);
  return power_of_two_within(std::min({wanted, plan.rows, std::int64_t{1} << plan.run_bits}));
}

// Enough for a whole line. Each number of them is another program too, so it has three significant bits.
std::int64_t lanes_for(std::int64_t runs) {
  const std::int64_t step = std::int64_t{1} << std::max(bits_for(runs) - 3, 0);
  return divide_up(runs, step) * step;
}

std::optional<Plan> plan_tiles(const Lines& lines, const Work& work, const Tuning& tuning) {
  const std::int64_t neighbours =
      lie_side_by_side(lines) ? std::min(lines.across.back().extent, tuning.wide_rows) : 1;
  if (!work.touches_memory || lines.length <= std::int64_t{1} << work.run_bits) return std::nullopt;
  if (neighbours == tuning.wide_rows && lines.count >= tuning.busy_items) return std::nullopt;

  // Only a program of the call's own can afford more code.
  const bool longer =
      work.takes_longer_tile_runs && is_large(lines, tuning) && lines.length >= 4 << work.run_bits;
  const int run_bits = work.run_bits + (longer ? 1 : 0);
  const std::int64_t run = std::int64_t{1} << run_bits;
  const std::int64_t lanes_for_all = lanes_for(divide_up(lines.length, run));
  for (std::int64_t group_size = tuning.tile_group_size; group_size >= 2; group_size /= 2) {
    const std::int64_t lanes =
        std::min(lanes_for_all, power_of_two_within(std::max<std::int64_t>(group_size / neighbours, 2)));
    Plan plan = cut(lines, tuning, Strategy::tiles, run_bits, run_bits + bits_for(lanes));
    plan.lanes = lanes;
    plan.rows = std::min(lines.count, group_size / lanes);
    plan.team = team_for(lines, plan, tuning);
    plan.rows -= plan.rows % plan.team;
    // Then come the blocks before the piece. An odd pitch keeps the rows out of each other's banks.
    plan.row_pitch = (lanes * (run + 1) + bits_for(plan.pieces)) | 1;
    if (plan.rows * plan.row_pitch * work.accumulator_bytes <= tuning.local_bytes) return plan;
  }
  return std::nullopt;
}

std::optional<Plan> plan_short_lines(const Lines& lines, const Work& work, const Tuning& tuning) {
  const int run_bits = std::max(bits_for(lines.length), 1);
  if (tuning.most_short_lines == 0 || !is_large(lines, tuning) || lines.length == 0 ||
      run_bits > work.run_bits)
    return std::nullopt;
  Plan plan = cut(lines, tuning, Strategy::short_lines, run_bits, run_bits);
  plan.share = std::min(std::int64_t{1} << (work.run_bits - run_bits), tuning.most_short_lines);
  return plan;
}

}  // namespace

Plan plan_work(const Lines& lines, const Work& work, const Tuning& tuning) {
  if (const auto short_lines = plan_short_lines(lines, work, tuning)) return *short_lines;
  if (const auto tiles = plan_tiles(lines, work, tuning)) return *tiles;
  const std::int64_t pieces_wanted = divide_up(tuning.busy_items, lines.count);
  const int bits = bits_for(lines.length) - bits_for(pieces_wanted) - work.run_bits;
  const int most = lie_side_by_side(lines) ? tuning.side_by_side_run_bits : most_run_bits;
  Plan plan = cut(lines, tuning, Strategy::pieces, work.run_bits, work.run_bits + std::clamp(bits, 0, most));
  plan.in_step = tuning.keeps_step && plan.specialised && plan.side_by_side && plan.pieces == 1;
  return plan;
}

Tuning tuning_for(const DeviceFacts& device, std::int64_t max_group_size) {
  Tuning tuning;
  tuning.busy_items = device.compute_units * 1024;
  if (device.is_cpu) {
    // A core runs a work-group's items one after another, so it wants few, each with much to do.
    tuning.busy_items = device.compute_units * 64;
    tuning.group_size = 8;
    tuning.most_short_lines = 0;
    tuning.keeps_step = false;
    tuning.side_by_side_run_bits = 1;
    tuning.segment_run_bits = 6;
    tuning.key_share = 4096;
    tuning.digit_bits = 8;
  }
  if (!device.has_fast_local_memory) tuning.tile_group_size = 1;
  const std::int64_t limit =
      max_group_size > 0 ? std::min(max_group_size, device.max_group_size) : device.max_group_size;
  tuning.tile_group_size = std::min(tuning.tile_group_size, limit);
  tuning.group_size = std::min(tuning.group_size, limit);
  tuning.local_bytes = std::min(tuning.local_bytes, device.local_bytes);
  return tuning;
}

}  // namespace treefold::detail::opencl
