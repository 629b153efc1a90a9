#include "treefold/plan/windows.hpp"

#include <cstdlib>

#include "plan/grid.hpp"
#include "treefold/core/message.hpp"

namespace treefold::detail::gpu {
namespace {

int within_a_grid(std::int64_t number, const Segments& segments) {
  if (number >= INT32_MAX - max_block_threads) {
    fail(ErrorKind::shape, segments.call, ": ", segments.elements, " elements in ", segments.count,
         " segments, with ", segments.features.extent,
         " features, are past CUDA's limit of 2^31 - 1 blocks or features");
  }
  return static_cast<int>(number);
}

int team_bits_for(const Segments& segments, int warp_bytes) {
  const auto& [features, step] = segments.features;
  if (std::abs(step.in) >= std::abs(segments.along.in)) return 0;
  int bits = 0;
  while (features > 1 << bits && 2 * warp_size << bits <= max_block_threads &&
         2 * warp_bytes << bits <= usual_shared_bytes)
    ++bits;
  return bits;
}

}  // namespace

int window_count(const Segments& segments, int piece_items) {
  return within_a_grid((segments.elements + segments.count) / piece_items + 1, segments);
}

WindowPlan plan_windows(const Segments& segments, const WindowRequest& request, const Tuning& tuning) {
  const bool scan = request.algorithm == Algorithm::scan;
  const int piece_items = request.layout.piece_items();
  WindowPlan plan{};
  plan.segments = segments;
  if (segments.reversed) {
    plan.segments.origin = segments.origin + segments.along * (segments.elements - 1);
    plan.segments.along = segments.along * -1;
  }
  plan.window_count = window_count(segments, piece_items);
  plan.column_limit = natural_limit(segments.columns, segments.column_count);
  plan.prefetch_windows = tuning.vector_prefetch_windows;
  plan.plain_in = is_plain(request.in);
  plan.plain_out = is_plain(request.out);
  plan.plain_product = request.vector.plain && segments.columns.step == 1 && segments.along.in2 == 1;

  const auto whole_pieces = static_cast<int>(segments.elements / piece_items);
  const int earlier_totals = scan ? static_cast<int>(std::bit_width(static_cast<unsigned>(whole_pieces))) : 0;
  // An odd number of vectors, so that a team's transposing stores fall on different banks.
  plan.warp_bytes =
      (divide_up(request.layout.bytes() + earlier_totals * request.accumulator_bytes, vector_bytes) | 1) *
      vector_bytes;
  plan.team_bits = team_bits_for(segments, plan.warp_bytes);
  const bool gathers = segments.columns.data != nullptr || segments.order.data != nullptr;
  const int lone_warps = gathers ? tuning.gather_window_warps : tuning.window_warps;
  const int warps =
      plan.team_bits > 0 ? 1 << plan.team_bits : std::min(lone_warps, usual_shared_bytes / plan.warp_bytes);
  plan.teams = divide_up(within_a_grid(segments.features.extent, segments), 1 << plan.team_bits);
  plan.grid.blocks = within_a_grid(
      std::int64_t{divide_up(plan.window_count, warps >> plan.team_bits)} * plan.teams.value(), segments);
  plan.grid.threads = warps * warp_size;
  plan.grid.shared_bytes = warps * plan.warp_bytes;

  plan.split = {whole_pieces + 1, segment_radix_bits, divide_up(request.accumulator_bytes, 4), 0};
  if (scan) plan.split.node_slots = std::max(plan.split.node_slots, tuning.segment_node_bytes / slot_bytes);
  plan.split.group_slots = board_nodes(plan.split) * plan.split.node_slots;
  plan.grid.board_bytes = plan.split.group_slots * segments.features.extent * slot_bytes;
  return plan;
}

std::string to_string(const WindowPlan& plan) {
  return join("windows: ", plan.grid.blocks, " blocks of ", plan.grid.threads, " threads; teams of ",
              1 << plan.team_bits);
}

}  // namespace treefold::detail::gpu
