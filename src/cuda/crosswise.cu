// The first pass of a sum that runs across memory. plan/crosswise.hpp says why there is one.
#include "cuda/dispatch.hpp"
#include "treefold/cuda/launch_plan.cuh"
#include "treefold/cuda/registers.cuh"
#include "treefold/plan/crosswise.hpp"

namespace treefold::detail::gpu {
namespace {

template <class T>
struct Pass {
  static constexpr int run_items = register_items(sizeof(T));
  LoadAnySkipping<T> source;
  T* totals;
};

// Where the index-th element lies along `count` of the plan's digits. The slowest has no end.
TREEFOLD_DEVICE std::int64_t offset_of(const CrosswisePlan& plan, int first, int count, std::int64_t index) {
  std::int64_t offset = 0;
#pragma unroll 1
  for (int digit = first; digit < first + count - 1; ++digit)
    offset += plan.digits[digit].step * plan.digits[digit].base.take_digit(index);
  return offset + plan.digits[first + count - 1].step * index;
}

template <class T>
TREEFOLD_KERNEL(resident_crosswise_blocks)
void sum_crosswise(const __grid_constant__ CrosswisePlan plan, const __grid_constant__ Pass<T> pass,
                   const Board /*board*/) {
  constexpr int run_items = Pass<T>::run_items;
  constexpr int batch = sizeof(T) == 4 ? walk_batch : walk_batch / 2;
  const Sum<T> op;
  const int block = 1 << plan.block_bits;
  const int lanes = max_block_threads >> plan.row_bits;  // of a row
  const int lane = thread_index() >> plan.row_bits;
  const int seat = thread_index() & ((1 << plan.row_bits) - 1);
  // Rows are interleaved, so that each has its own banks wherever it starts. A node follows each run.
  const auto slot_at = [&](unsigned place) {
    return shared_base() + static_cast<int>(((place << plan.row_bits) + seat) * sizeof(T));
  };
  auto* columns = &shared_at<std::int64_t>(shared_base() + max_block_threads * (run_items + 1) * sizeof(T));

  int line = static_cast<int>(blockIdx.x);
  const std::int64_t row = (std::int64_t{plan.bands.take_digit(line)} << plan.row_bits) + seat;
  const std::int64_t first_column = std::int64_t{plan.spans.take_digit(line)} * plan.span;
#pragma unroll 1
  for (int column = thread_index(); column < plan.window; column += max_block_threads)
    columns[column] = offset_of(plan, 0, plan.along_digits, first_column + column);

  // The row's last block runs on into the next.
  const std::int64_t row_start = row * plan.row_length;
  const int skipped = static_cast<int>(-row_start & (block - 1));
  const std::int64_t first = row_start + first_column + skipped;
  const int blocks = divide_up(clamped(plan.row_length - first_column - skipped, plan.span), block);
  const auto count = static_cast<unsigned>(clamped(plan.length - first, blocks * block));
  const std::int64_t origin =
      plan.origin + offset_of(plan, plan.along_digits, plan.across_digits, line) + row * plan.row_step;
  __syncthreads();
  wait_for_earlier_work();

  // The column that the row's first block starts at is its item 0.
  const auto for_each_item = [&](int column, const auto& move) {
#pragma unroll
    for (int k = 0; k < batch; ++k, column += lanes) {
      const unsigned item = column - skipped;
      move(k, item < count, slot_at(item + item / run_items), origin + columns[column]);
    }
  };
#pragma unroll 1
  for (int column = lane; column < plan.window; column += batch * lanes) {
    if (plan.plain) {
      for_each_item(column, [&](int /*k*/, bool real, int slot, std::int64_t offset) {
        if (real) start_copy<sizeof(T)>(slot, static_cast<const T*>(pass.source.data) + offset);
      });
      continue;
    }
    T loaded[batch];
    with_type(pass.source, [&](const auto& typed) {
      for_each_item(column, [&](int k, bool real, int /*slot*/, std::int64_t offset) {
        loaded[k] = typed(real ? offset : plan.origin);
      });
    });
    for_each_item(column, [&](int k, bool real, int slot, std::int64_t /*offset*/) {
      if (real) shared_at<T>(slot) = loaded[k];
    });
  }
  wait_for_copies();
  __syncthreads();

  const auto node = [&](int run) -> T& { return shared_at<T>(slot_at(run * (run_items + 1) + run_items)); };
  with_count<run_items>(static_cast<int>(count) - lane * run_items, [&](int valid) {
    T values[run_items];
#pragma unroll
    for (int k = 0; k < run_items; ++k)
      values[k] = k < valid ? shared_at<T>(slot_at(lane * (run_items + 1) + k)) : op.neutral();
    node(lane) = reduce_run<run_items>(op, values);
  });
  for (int runs = 1; runs * run_items < block; runs *= 2) {
    __syncthreads();
    if ((lane & (2 * runs - 1)) == 0) node(lane) = op(node(lane), node(lane + runs));
  }
  if (const unsigned item = lane * run_items; (item & (block - 1)) == 0 && item < count)
    pass.totals[line * plan.totals + ((first + item) >> plan.block_bits)] = node(lane);
}

}  // namespace

bool sum_across_memory(const Backend& backend, const Job& job, const Lines& lines, const Tuning& tuning) {
  if (lines.along.size() == 1) return false;  // at once, for the sake of small calls
  bool done = false;
  visit_task<Family::sum>(job, [&]<class Task>(const Task& task) {
    using T = typename Task::Accumulator;
    if constexpr (!std::is_integral_v<T>) {
      auto plan = plan_crosswise(lines, static_cast<int>(size_of(job.in_type)), sizeof(T), tuning);
      if (!plan) return;
      const ArrayFacts in = TileTypes<Task>::In::facts(task.source);
      plan->plain = in.plain && in.address % sizeof(T) == 0;
      backend.with_temporary(lines.count * plan->totals * sizeof(T), [&](void* totals) {
        launch_plan(backend, &sum_crosswise<T>, *plan, Pass<T>{task.source, static_cast<T*>(totals)});
        Job rest = job;
        rest.in = totals;
        rest.in_type = dtype_of<T>;
        rest.skip_nan = false;
        reduce_builtin<Family::sum>(backend, rest, lines_of_totals(lines, *plan));
      });
      done = true;
    }
  });
  return done;
}

}  // namespace treefold::detail::gpu
