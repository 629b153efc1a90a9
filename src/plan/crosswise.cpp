#include "treefold/plan/crosswise.hpp"

#include <cstdlib>

#include "plan/grid.hpp"
#include "treefold/core/message.hpp"

namespace treefold::detail::gpu {
namespace {

// So many times the bytes of a total keep the scratch under 1%.
constexpr int block_per_total = 128;

// The totals of a broadcast line could be far larger than its array, and caches serve it anyway.
bool runs_across_memory(const Lines& lines) {
  if (lines.along.size() < 2 || std::abs(lines.along[0].step.in) != 1) return false;
  const auto is_apart = [](const Axis& axis) { return axis.extent == 1 || std::abs(axis.step.in) > 1; };
  return std::ranges::all_of(lines.across, is_apart) &&
         std::all_of(lines.along.begin() + 1, lines.along.end(), is_apart);
}

}  // namespace

std::optional<CrosswisePlan> plan_crosswise(const Lines& lines, int element_bytes, int accumulator_bytes,
                                            const Tuning& tuning) {
  if (!runs_across_memory(lines) || lines.count * lines.length < tuning.least_crosswise_elements)
    return std::nullopt;
  const std::int64_t rows = lines.along[0].extent;
  CrosswisePlan plan{};
  plan.length = lines.length;
  plan.row_length = lines.length / rows;
  plan.row_step = lines.along[0].step.in;
  plan.origin = lines.origin.in;

  const int run_items = register_items(accumulator_bytes);
  const int block = block_per_total * std::max(accumulator_bytes / element_bytes, 1);
  plan.block_bits = std::countr_zero(static_cast<unsigned>(block));
  plan.totals = divide_up<std::int64_t>(lines.length, block);
  const int band = std::min<int>(std::bit_ceil(std::max<unsigned>(at_most(rows, warp_size), 4)),
                                 tuning.crosswise_row_bytes / accumulator_bytes);
  plan.row_bits = std::countr_zero(static_cast<unsigned>(band));
  plan.span = max_block_threads / band * run_items;
  if (rows < tuning.least_crosswise_rows || plan.row_length < tuning.least_crosswise_length ||
      plan.span < block)
    return std::nullopt;

  // A line that does not fill a thread block would also round its totals up to over 1%.
  if (lines.length < plan.span * band) return std::nullopt;
  plan.window = round_up(plan.span + block, max_block_threads / band * walk_batch);
  plan.bands = checked_blocks(divide_up<std::int64_t>(rows, band), lines);
  plan.spans = checked_blocks(divide_up<std::int64_t>(plan.row_length, plan.span), lines);
  plan.grid.blocks = checked_blocks(lines.count * plan.bands.value() * plan.spans.value(), lines);
  plan.grid.threads = max_block_threads;
  plan.grid.shared_bytes = max_block_threads * (run_items + 1) * accumulator_bytes +
                           plan.window * static_cast<int>(sizeof(std::int64_t));
  plan.along_digits = lines.along.size();
  plan.across_digits = lines.across.size();
  CrosswisePlan::Digit* digit = plan.digits;
  for (const Axes* axes : {&lines.along, &lines.across}) {
    for (int axis = axes->size() - 1; axis >= 0; --axis)
      *digit++ = {(*axes)[axis].extent, (*axes)[axis].step.in};
  }
  return plan;
}

Lines lines_of_totals(const Lines& lines, const CrosswisePlan& plan) {
  Axes across = lines.across;
  std::int64_t step = plan.totals;
  for (int axis = across.size() - 1; axis >= 0; --axis) {
    across[axis].step.in = step;
    step *= across[axis].extent;
  }
  Axes along;
  along.push_back({plan.totals, {1, 0, 0, 0}});
  return plan_lines(across, along, {0, lines.origin.out, 0, 0}, LineOrder::fixed);
}

std::string to_string(const CrosswisePlan& plan) {
  return join("crosswise: ", plan.grid.blocks, " blocks of ", 1 << plan.row_bits, " rows x ", plan.span,
              "; totals of ", 1 << plan.block_bits);
}

}  // namespace treefold::detail::gpu
