#include "runtime/limits.hpp"

#include <algorithm>
#include <utility>

#include "report/text.hpp"

namespace treefold::check {
namespace {

// Registers go to a thread eight at a time, and to a block for four warps at a time.
constexpr std::int64_t register_step = 8;
constexpr std::int64_t thread_step = 4 * warp_size;

std::int64_t rounded_up(std::int64_t count, std::int64_t step) { return (count + step - 1) / step * step; }
std::int64_t registers_of(const Kernel& kernel) {
  return rounded_up(std::max(kernel.registers, 1), register_step);
}

std::int64_t threads_for_registers(std::int64_t registers, const Kernel& kernel) {
  return registers / registers_of(kernel) / thread_step * thread_step;
}

std::optional<Refusal> extent_refusal(std::string_view what, const Extent& extent,
                                      const std::array<std::int64_t, 3>& most) {
  const std::array<std::int64_t, 3> given = {extent.x, extent.y, extent.z};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (given[axis] >= 1 && given[axis] <= most[axis]) continue;
    return Refusal{Status::invalid_value,
                   join("the ", what, "'s ", std::string_view("xyz").substr(axis, 1), " is ", given[axis],
                        ", and must be from 1 to ", most[axis]),
                   given[axis] == 0 ? "round the count up, or skip the launch when there is no work"
                                    : join("use a smaller ", what)};
  }
  return std::nullopt;
}

std::optional<Refusal> thread_refusal(const Card& card, const Kernel& kernel, const Extent& block) {
  const std::int64_t threads = block.count();
  const Function& function = *kernel.routine->function;
  const std::string fewer = join("use at most ", most_threads(card, kernel), " threads");
  if (threads > card.threads_per_block)
    return Refusal{Status::invalid_value,
                   join("a block of ", threads, " threads is over the limit of ", card.threads_per_block),
                   fewer};
  if (function.most_threads != 0 && threads > function.most_threads)
    return Refusal{Status::invalid_value,
                   join("a block of ", threads, " threads is over the kernel's __launch_bounds__"), fewer};
  if (function.required_block[0] != 0 &&
      function.required_block != std::array<std::int64_t, 3>{block.x, block.y, block.z})
    return Refusal{Status::invalid_value, "the block is not of the shape that the kernel requires",
                   "use that shape"};
  if (threads <= threads_for_registers(card.registers_per_block, kernel)) return std::nullopt;
  return Refusal{Status::launch_out_of_resources,
                 join(threads, " threads of ", kernel.registers, " registers take ",
                      rounded_up(threads, thread_step) * registers_of(kernel), ", and a block may have ",
                      card.registers_per_block),
                 join(fewer, ", or give the kernel __launch_bounds__(", threads, ")")};
}

std::optional<Refusal> shared_refusal(const Card& card, const Kernel& kernel, std::size_t dynamic_bytes) {
  if (std::cmp_less_equal(dynamic_bytes, kernel.most_dynamic_shared_bytes)) return std::nullopt;
  const bool could_opt_in =
      std::cmp_less_equal(dynamic_bytes, card.shared_per_block_opt_in - kernel.counted_shared_bytes);
  return Refusal{Status::invalid_value,
                 join(dynamic_bytes, " bytes of dynamic shared memory and ", kernel.counted_shared_bytes,
                      " of static are over the limit of ",
                      kernel.most_dynamic_shared_bytes + kernel.counted_shared_bytes),
                 could_opt_in ? "raise cudaFuncAttributeMaxDynamicSharedMemorySize with cudaFuncSetAttribute"
                              : "use less shared memory"};
}

}  // namespace

std::int64_t most_threads(const Card& card, const Kernel& kernel) {
  const std::int64_t bound = kernel.routine->function->most_threads;
  return std::min({card.threads_per_block, bound != 0 ? bound : INT64_MAX,
                   threads_for_registers(card.registers_per_block, kernel)});
}

std::int64_t blocks_per_multiprocessor(const Card& card, const Kernel& kernel, std::int64_t threads,
                                       std::int64_t dynamic_shared_bytes) {
  if (threads < 1 || threads > most_threads(card, kernel) ||
      dynamic_shared_bytes > kernel.most_dynamic_shared_bytes)
    return 0;
  const std::int64_t room = std::min(card.threads_per_multiprocessor,
                                     threads_for_registers(card.registers_per_multiprocessor, kernel));
  const std::int64_t shared = kernel.counted_shared_bytes + dynamic_shared_bytes +
                              (card.architecture >= 80 ? reserved_shared_bytes : 0);
  // A block that is within its own limits runs, whatever was done to the multiprocessor's.
  return std::max<std::int64_t>(
      1, std::min({card.blocks_per_multiprocessor, room / rounded_up(threads, warp_size),
                   card.shared_per_multiprocessor / std::max<std::int64_t>(shared, 1)}));
}

std::optional<Refusal> refusal_of(const Card& card, const Kernel& kernel, const LaunchConfiguration& launch,
                                  bool cooperative) {
  constexpr std::int64_t grid_y_and_z = 65535;
  constexpr std::int64_t block_z = 64;
  if (auto refusal = extent_refusal("grid", launch.grid, {card.grid_x, grid_y_and_z, grid_y_and_z}))
    return refusal;
  if (auto refusal =
          extent_refusal("block", launch.block, {card.threads_per_block, card.threads_per_block, block_z}))
    return refusal;
  if (auto refusal = thread_refusal(card, kernel, launch.block)) return refusal;
  if (auto refusal = shared_refusal(card, kernel, launch.dynamic_shared_bytes)) return refusal;
  const std::int64_t resident = resident_blocks(card, kernel, launch);
  if (!cooperative || launch.grid.count() <= resident) return std::nullopt;
  return Refusal{Status::cooperative_launch_too_large, join("only ", resident, " of its blocks fit at once"),
                 "size the grid by its occupancy"};
}

std::int64_t resident_blocks(const Card& card, const Kernel& kernel, const LaunchConfiguration& launch) {
  return std::max(card.multiprocessors, card.most_multiprocessors) *
         blocks_per_multiprocessor(card, kernel, launch.block.count(),
                                   static_cast<std::int64_t>(launch.dynamic_shared_bytes));
}

}  // namespace treefold::check
