#include "treefold/plan/direct.hpp"

#include <cstdlib>
#include <utility>

#include "plan/grid.hpp"
#include "treefold/core/message.hpp"

namespace treefold::detail::gpu {
namespace {

constexpr int max_warps = max_block_threads / warp_size;
// Leaves room for a block's lines past the last one.
constexpr std::int64_t max_simple_lines = INT32_MAX - (1 << 16);
// A row's step is multiplied by a warp's span in 32 bits.
constexpr std::int64_t max_row_step = 1 << 10;

std::optional<ShortOffsets> shortened(const Offsets& step) {
  for (const std::int64_t part : {step.in, step.out, step.per_line, step.in2}) {
    if (!std::in_range<int>(part)) return std::nullopt;
  }
  return ShortOffsets{static_cast<int>(step.in), static_cast<int>(step.out), static_cast<int>(step.per_line),
                      static_cast<int>(step.in2)};
}

std::optional<SimpleLines> simplified(const Lines& lines) {
  if (lines.across.size() > 2 || lines.count > max_simple_lines || lines.length == 0) return std::nullopt;
  const Axis& faster = lines.across.back();
  const auto along = shortened(lines.along.back().step);
  const auto next = shortened(faster.step);
  const auto wrap =
      shortened(lines.across.size() == 1 ? Offsets{} : lines.across[0].step + faster.step * -faster.extent);
  if (!along || !next || !wrap) return std::nullopt;
  return SimpleLines{lines.origin, lines.length, static_cast<int>(lines.count),  *along,
                     *next,        *wrap,        static_cast<int>(faster.extent)};
}

bool is_row(const Lines& lines, Operand operand) {
  return !is_columnar(lines, operand) && std::abs(lines.along.back().step.*operand) <= max_row_step;
}

// What lies between a line's stretches, where it has two axes.
std::int64_t gap_of(const Lines& lines) { return lines.along[0].step.in - lines.along[1].extent; }

// Whether columns can reduce these rows, which they do better than tiles that must load through registers.
bool can_transpose(const Lines& lines, const Request& request) {
  return request.algorithm == Algorithm::reduce && request.mapped && !request.of_indices &&
         lines.across.size() == 1 && lines.along.size() == 1 && lines.along[0].step.in == 1 &&
         !is_columnar(lines, &Offsets::in) &&
         register_items(request.run.accumulator_bytes) >= shortest_transposed_run;
}

// Whether the lines are a matrix's rows, times a vector. Columns read that once for 32 of them, and rows once
// for each.
bool share_a_vector(const Lines& lines) {
  return lines.count >= warp_size && lines.across.back().step.in2 == 0 && lines.along.back().step.in2 != 0;
}

bool suits_rows(const Lines& lines, const Request& request, const Tuning& tuning) {
  if (can_transpose(lines, request) && share_a_vector(lines)) return false;
  if (stretches_interleave(lines, request, tuning)) return false;
  if (lines.length * request.run.item_bytes < tuning.row_min_bytes && lines.count > tuning.few_rows)
    return false;
  if (lines.along.size() > 1 &&
      (request.algorithm == Algorithm::scan || lines.along.size() > 2 ||
       lines.along[1].extent > INT32_MAX / 2 || !std::in_range<int>(gap_of(lines)) ||
       lines.along[0].step.in2 != lines.along[1].step.in2 * lines.along[1].extent)) {
    return false;
  }
  if (std::abs(lines.along.back().step.in2) > max_row_step) return false;
  if (request.algorithm == Algorithm::reduce)
    return lines.along.back().step.in == 1 && !is_columnar(lines, &Offsets::in);
  return is_row(lines, &Offsets::in) && is_row(lines, &Offsets::out) &&
         written_axis(lines, request, tuning) < 0;
}

// Not in place, where a warp would overwrite lines that its neighbour has yet to read.
int overlap_for(const Lines& lines, const Request& request) {
  const std::int64_t bytes = request.out.element_bytes;
  if (request.algorithm != Algorithm::scan || !is_plain(request.out) || bytes < 2 || bytes > 8 ||
      lines.count <= warp_size || lines.across.back().step.out != 1 || request.in_place) {
    return 0;
  }
  const auto aligned = [&](std::int64_t elements) { return elements * bytes % sector_bytes == 0; };
  const bool all_aligned =
      (request.out.address + lines.origin.out * bytes) % sector_bytes == 0 &&
      aligned(lines.along.back().step.out) &&
      (lines.across.size() == 1 || aligned(lines.across[0].step.out - lines.across[1].extent));
  return all_aligned ? 0 : static_cast<int>(sector_bytes / bytes) - 1;
}

bool suits_columns(const Lines& lines, const Request& request, const Tuning& tuning) {
  const bool scan = request.algorithm == Algorithm::scan;
  if (lines.along.size() > 1) return false;
  if ((!scan && lines.length <= tuning.strided_reduce_length) || can_transpose(lines, request)) return true;
  // Warps would straddle many narrow groups of lines, and overlap too, where a tile takes a group as it lies.
  if (is_narrow(lines, request) &&
      (overlap_for(lines, request) > 0 || lines.count < tuning.column_scan_lines))
    return false;
  return is_columnar(lines, &Offsets::in) && (!scan || is_columnar(lines, &Offsets::out)) &&
         lines.across.back().extent * std::max(request.run.item_bytes, 4) >= tuning.column_min_bytes;
}

// Nothing has to be in flight for an index range, so its blocks can be long, which spreads the cost of their
// tails.
int span_runs(const Lines& lines, const Request& request, const Tuning& tuning) {
  if (!request.of_indices || request.algorithm == Algorithm::scan) return 1;
  // A warp keeps the total of each batch in a lane of its own.
  const int most = warp_size * register_items(request.run.accumulator_bytes) / request.run.items;
  const std::int64_t wanted = lines.length / (max_block_threads * request.run.items) / tuning.index_blocks;
  return std::max(floor_power_of_two(at_most(wanted, most)), 1);
}

// A node spans all the lines, and a strip starts part of the way along it. Warps that overlap publish the
// same totals, so they can use the same slots.
void lay_out_column_board(ColumnPlan& plan, int accumulator_bytes) {
  const int line_slots = divide_up(accumulator_bytes, 4);
  plan.split.radix_bits = column_radix_bits;
  plan.split.group_slots = std::int64_t{warp_size - plan.overlap} * line_slots;
  plan.split.node_slots = plan.lines.count * line_slots;
  plan.grid.board_bytes = board_nodes(plan.split) * plan.split.node_slots * slot_bytes;
}

// Shares out lines too long for one thread's registers. Fails if that would take too much memory.
bool share_columns(const Lines& lines, const Request& request, const Tuning& tuning, ColumnPlan& plan) {
  const int accumulator_bytes = request.run.accumulator_bytes;
  const int run_items = request.sums_packed && request.algorithm == Algorithm::reduce
                            ? packed_column_items
                            : register_items(accumulator_bytes);
  const std::int64_t runs = divide_up<std::int64_t>(lines.length, run_items);
  const auto shared_bytes = [&](std::int64_t totals) {
    plan.totals_per_line = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(totals)) + 1) | 1;
    return (2 * max_block_threads + (max_block_threads >> plan.group_bits) * plan.totals_per_line) *
           accumulator_bytes;
  };
  const auto wants_more_threads = [&] {
    const std::int64_t threads = lines.count << plan.group_bits;
    if (plan.transposes) return threads < 2 * std::int64_t{tuning.column_threads};
    return threads < tuning.column_threads || (plan.group_bits == 0 && runs >= tuning.shared_column_runs);
  };
  while (plan.group_bits < column_radix_bits && runs >= 2 << plan.group_bits &&
         (wants_more_threads() || shared_bytes(runs) > usual_shared_bytes / 4)) {
    ++plan.group_bits;
  }
  const int width = max_block_threads >> plan.group_bits;
  plan.overlap = overlap_for(lines, request);
  const int strips =
      divide_up(plan.lines.count - plan.overlap, width / warp_size * (warp_size - plan.overlap));
  const std::int64_t tiles = divide_up<std::int64_t>(runs, 1 << plan.group_bits);
  PieceShape piece = {1, run_items << plan.group_bits, column_radix_bits};

  std::int64_t tiles_in_piece = tiles;
  if (width == warp_size && request.algorithm == Algorithm::scan) {
    const bool small_board = board_is_small(request, {1, 2 * piece.positions, piece.radix_bits}, tuning);
    if (strips < tuning.column_scan_blocks && tiles > 2) {
      if (!small_board) return false;
      tiles_in_piece = 2;
    }
  } else if (width == warp_size && strips < tuning.column_reduce_blocks) {
    tiles_in_piece = std::max(floor_power_of_two(tiles * strips / tuning.column_reduce_blocks),
                              tiles_for_a_small_board(request, piece, lines.length, tuning));
  }
  piece.positions *= tiles_in_piece;
  plan.strips = strips;
  plan.tiles_in_piece = checked_blocks(tiles_in_piece, lines);
  plan.split.pieces = checked_blocks(divide_up(tiles, tiles_in_piece), lines);
  plan.grid.blocks = checked_blocks(std::int64_t{strips} * plan.split.pieces, lines);
  plan.grid.shared_bytes = shared_bytes(std::max<std::int64_t>(tiles_in_piece, plan.split.pieces));
  plan.parked_at = plan.grid.shared_bytes;
  if (request.algorithm == Algorithm::scan && plan.split.pieces > 1)
    plan.grid.shared_bytes += max_block_threads * run_items * accumulator_bytes;
  if (plan.split.pieces > 1) lay_out_column_board(plan, accumulator_bytes);
  if (plan.split.pieces > 1 && lines.across.size() == 1) {
    plan.prefetch = plan_prefetch(lines, request, piece.positions, plan.grid.blocks, tuning.prefetch_bytes);
  }
  return plan.grid.shared_bytes <= usual_shared_bytes;
}

}  // namespace

std::optional<RowPlan> plan_rows(const Lines& lines, const Request& request, const Tuning& tuning) {
  const bool scan = request.algorithm == Algorithm::scan;
  if (!suits_rows(lines, request, tuning)) return std::nullopt;
  const auto simple = simplified(lines);
  if (!simple) return std::nullopt;

  RowPlan plan{};
  plan.lines = *simple;
  plan.vectors_in = scan && vectors_fit(lines, request.in, &Offsets::in);
  plan.vectors_out = scan && vectors_fit(lines, request.out, &Offsets::out);
  plan.plain_out = is_plain(request.out);
  if (lines.along.size() > 1) {
    const std::int64_t length = lines.along[1].extent;
    plan.stretches = {static_cast<int>(length), length, static_cast<int>(gap_of(lines))};
  }
  plan.span_runs = span_runs(lines, request, tuning);
  const int warp_items = warp_size * request.run.items * plan.span_runs;
  const int warps = at_most(divide_up<std::int64_t>(lines.length, warp_items), max_warps);
  const PieceShape piece = {1, std::int64_t{warps} * warp_items, row_radix_bits};
  plan.split.pieces = checked_blocks(divide_up(lines.length, piece.positions), lines);
  plan.pieces = plan.split.pieces;
  plan.grid.blocks = checked_blocks(lines.count * plan.split.pieces, lines);
  plan.grid.threads = warps * warp_size;
  plan.grid.shared_bytes = scan ? plan.grid.threads * request.run.bytes : 0;
  lay_out_board(request, piece, tuning, plan.split, plan.grid);
  plan.prefetch = plan_prefetch(lines, request, piece.positions, plan.grid.blocks, tuning.row_prefetch_bytes);
  plan.opening = plan_opening_prefetch(lines, request, plan.grid.blocks, tuning.opening_prefetch_bytes);
  return plan;
}

std::optional<ColumnPlan> plan_columns(const Lines& lines, const Request& request, const Tuning& tuning) {
  if (!suits_columns(lines, request, tuning)) return std::nullopt;
  const auto simple = simplified(lines);
  if (!simple) return std::nullopt;

  ColumnPlan plan{};
  plan.lines = *simple;
  plan.plain_out = is_plain(request.out);
  plan.grid.threads = max_block_threads;
  plan.split.pieces = 1;
  plan.transposes = can_transpose(lines, request);
  if (const int items = register_items(request.run.accumulator_bytes) / short_column_divisor;
      std::max<std::int64_t>(lines.length, 2) <= items) {
    plan.short_length = static_cast<int>(std::bit_ceil(std::max(static_cast<unsigned>(lines.length), 2U)));
    plan.grid.blocks = divide_up(plan.lines.count, items / plan.short_length * max_block_threads);
  } else if (!share_columns(lines, request, tuning, plan)) {
    return std::nullopt;
  }
  return plan;
}

std::string to_string(const RowPlan& plan) {
  return join("rows: ", plan.grid.blocks, " blocks of ", plan.grid.threads, " threads; ", plan.split.pieces,
              " pieces", plan.vectors_in ? "; vectors in" : "", plan.vectors_out ? "; vectors out" : "",
              plan.prefetch.bytes > 0 ? "; prefetch" : "");
}

std::string to_string(const ColumnPlan& plan) {
  if (plan.short_length != 0)
    return join("columns: ", plan.grid.blocks, " blocks; short lines of ", plan.short_length);
  return join("columns: ", plan.grid.blocks, " blocks of ", 1 << plan.group_bits, " groups; ",
              plan.split.pieces, " pieces of ", plan.tiles_in_piece, plan.transposes ? "; transposed" : "",
              plan.prefetch.bytes > 0 ? "; prefetch" : "");
}

}  // namespace treefold::detail::gpu
