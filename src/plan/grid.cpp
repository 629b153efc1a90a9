#include "plan/grid.hpp"

#include <cstdlib>

#include "treefold/core/message.hpp"

namespace treefold::detail::gpu {
namespace {

int tight_node_bytes(const Request& request, const PieceShape& piece) {
  return piece.lines * divide_up(request.run.accumulator_bytes, 4) * slot_bytes;
}

// A node's share of the scratch allowance, after the levels above have had theirs.
std::int64_t node_budget(const Request& request, const PieceShape& piece, const Tuning& tuning) {
  int element_bytes = request.in.element_bytes > 0 ? request.in.element_bytes : request.run.item_bytes;
  if (request.algorithm == Algorithm::scan)
    element_bytes = std::max(element_bytes, request.out.element_bytes);
  const auto piece_bytes = static_cast<double>(piece.positions * piece.lines * element_bytes) * piece.filled;
  return static_cast<std::int64_t>(piece_bytes * tuning.scratch_per_mille / 1000 *
                                   (1 - 1.0 / (1 << piece.radix_bits)));
}

}  // namespace

bool is_columnar(const Lines& lines, Operand operand) {
  const std::int64_t across = std::abs(lines.across.back().step.*operand);
  return across != 0 && (lines.length <= 1 || across < std::abs(lines.along.back().step.*operand));
}

bool stretches_interleave(const Lines& lines, const Request& request, const Tuning& tuning) {
  const std::int64_t across = lines.across.back().step.in;
  return lines.along.size() > 1 && across != 0 &&
         across < tuning.short_stretch_bytes / request.run.item_bytes &&
         across < std::abs(lines.along[lines.along.size() - 2].step.in);
}

bool is_narrow(const Lines& lines, const Request& request) {
  return request.algorithm == Algorithm::scan && request.run.item_bytes == 4 &&
         lines.across.back().extent < warp_size;
}

int written_axis(const Lines& lines, const Request& request, const Tuning& tuning) {
  const auto distance = [](const Axis& axis) { return std::abs(axis.step.out); };
  const Axis* nearest = std::ranges::min_element(lines.across, {}, distance);
  const bool matters =
      lines.length <= tuning.short_written_length ||
      (request.algorithm == Algorithm::scan && distance(*nearest) < distance(lines.along.back()));
  const bool apart = distance(lines.across.back()) >= sector_bytes / std::max(request.out.element_bytes, 1);
  return matters && apart && nearest != &lines.across.back()
             ? static_cast<int>(nearest - lines.across.begin())
             : -1;
}

bool is_plain(const ArrayFacts& array) {
  return array.plain && vector_bytes % array.element_bytes == 0 && array.address % array.element_bytes == 0;
}

bool vectors_fit(const Lines& lines, const ArrayFacts& array, Operand operand) {
  const auto aligned = [&](std::int64_t elements) {
    return elements * array.element_bytes % vector_bytes == 0;
  };
  return is_plain(array) && lines.along.back().step.*operand == 1 &&
         (array.address + lines.origin.*operand * array.element_bytes) % vector_bytes == 0 &&
         std::ranges::all_of(lines.across, [&](const Axis& axis) { return aligned(axis.step.*operand); });
}

int checked_blocks(std::int64_t blocks, const Lines& lines) {
  if (blocks > INT32_MAX) {
    fail(ErrorKind::shape, lines.count, " lines of ", lines.length,
         " elements need more than CUDA's limit of 2^31 - 1 blocks");
  }
  return static_cast<int>(blocks);
}

bool board_is_small(const Request& request, const PieceShape& piece, const Tuning& tuning) {
  return tight_node_bytes(request, piece) <= node_budget(request, piece, tuning);
}

int tiles_for_a_small_board(const Request& request, PieceShape tile, std::int64_t length,
                            const Tuning& tuning) {
  int tiles = 1;
  for (; tile.positions < length && !board_is_small(request, tile, tuning); tile.positions *= 2) tiles *= 2;
  return tiles;
}

std::int64_t board_nodes(const Split& split) {
  std::int64_t total = 0;
  for (int nodes = split.pieces - 1; nodes > 0; nodes >>= split.radix_bits) total += nodes;
  return total;
}

void lay_out_board(const Request& request, const PieceShape& piece, const Tuning& tuning, Split& split,
                   Grid& grid) {
  if (split.pieces == 1) return;
  const int spread = request.algorithm == Algorithm::scan
                         ? at_most(node_budget(request, piece, tuning),
                                   piece.lines == 1 ? tuning.row_node_bytes : tuning.tile_node_bytes)
                         : 0;
  split.radix_bits = piece.radix_bits;
  split.node_slots = std::max(tight_node_bytes(request, piece), floor_power_of_two(spread)) / slot_bytes;
  split.group_slots = board_nodes(split) * split.node_slots;
  grid.board_bytes = split.group_slots * (grid.blocks / split.pieces) * slot_bytes;
}

namespace {

// Each block's own share of a scan's input, if that is dense.
Prefetch plan_own_prefetch(const Lines& lines, const Request& request, int blocks) {
  const std::int64_t element_bytes = request.in.element_bytes;
  const auto& [length, step] = lines.along.back();
  if (request.algorithm != Algorithm::scan || element_bytes == 0 || lines.along.size() > 1) return {};
  std::int64_t span = 1 + std::abs(step.in) * (length - 1);
  for (const Axis& axis : lines.across) span += axis.step.in * (axis.extent - 1);
  if (span != lines.count * length) return {};

  const std::int64_t bytes = span * element_bytes;
  const bool backwards = step.in < 0 && -step.in * length == span;
  const std::int64_t lowest =
      (lines.origin.in + std::min<std::int64_t>(step.in, 0) * (length - 1)) * element_bytes;
  const auto misalignment = static_cast<std::int64_t>((request.in.address + lowest) % vector_bytes);
  Prefetch prefetch{};
  prefetch.begin = lowest + (vector_bytes - misalignment) % vector_bytes;
  prefetch.end = prefetch.begin + (lowest + bytes - prefetch.begin) / vector_bytes * vector_bytes;
  prefetch.bytes = at_most(round_up(divide_up<std::int64_t>(bytes, blocks), vector_bytes), 1 << 30);
  prefetch.step = (bytes << prefetch_fraction_bits) / blocks * (backwards ? -1 : 1);
  prefetch.first = backwards ? prefetch.end - prefetch.bytes : prefetch.begin;
  return prefetch;
}

}  // namespace

Prefetch plan_opening_prefetch(const Lines& lines, const Request& request, int blocks, std::int64_t bytes) {
  Prefetch prefetch = plan_own_prefetch(lines, request, blocks);
  if (prefetch.step < 0) {
    prefetch.begin = std::max(prefetch.begin, prefetch.end - bytes);
  } else {
    prefetch.end = std::min(prefetch.end, prefetch.begin + bytes);
  }
  return prefetch;
}

// Only for a dense input that the blocks sweep from end to end, give or take less than the lead.
Prefetch plan_prefetch(const Lines& lines, const Request& request, std::int64_t positions, int blocks,
                       std::int64_t lead) {
  Prefetch prefetch = plan_own_prefetch(lines, request, blocks);
  if (lead == 0 || prefetch.end - prefetch.begin <= 2 * lead) return {};
  const auto& [length, step] = lines.along.back();
  const bool backwards = prefetch.step < 0;
  const std::int64_t band = (step.in < 0 && !backwards ? length : std::min(positions, length)) *
                            std::abs(step.in) * request.in.element_bytes;
  if (band > lead / 2) return {};
  prefetch.first += backwards ? -lead : lead;
  return prefetch;
}

}  // namespace treefold::detail::gpu
