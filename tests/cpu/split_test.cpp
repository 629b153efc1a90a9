// With tiny tuning constants, small arrays go through every strategy and every kind of split. The source is a
// function of the offset and the operators are the test's own, as a user's would be.
#include <gtest/gtest.h>

#include <optional>
#include <vector>

#include "cpu/shapes.hpp"
#include "support/order.hpp"
#include "support/random.hpp"
#include "treefold/cpu/run.hpp"

namespace treefold::test {
namespace {

using detail::ScanKind;
using detail::cpu::Algorithm;

struct ScrambledOffset {
  std::uint64_t operator()(std::int64_t offset) const { return scramble(static_cast<std::uint64_t>(offset)); }
};

// x -> scale * x + shift. Composing these is associative but not commutative; scrambling makes it neither.
template <bool exact>
struct Compose {
  using Value = std::uint64_t;
  using Output = std::uint64_t;
  struct Accumulator {
    std::uint64_t scale;
    std::uint64_t shift;
  };
  static constexpr bool associative = exact;

  [[nodiscard]] Accumulator enter(Value value, std::int64_t position) const {
    return {value | 1, static_cast<std::uint64_t>(position) + 7};
  }
  Accumulator operator()(Accumulator earlier, Accumulator later) const {
    const std::uint64_t shift = later.scale * earlier.shift + later.shift;
    return {earlier.scale * later.scale, exact ? shift : scramble(shift)};
  }
  [[nodiscard]] Output finish(Accumulator total) const { return total.scale ^ total.shift; }
};

detail::cpu::Tuning tiny_tuning(Random& random) {
  return {.elements_per_thread = 8,
          .items_per_thread = random.between(1, 4),
          .run_bytes = random.between(1, 2000),
          .shortest_reduced_run = random.between(1, 20),
          .shortest_scanned_run = random.between(1, 20),
          .shortest_gathered_run = random.between(2, 20),
          .fewest_lines_in_row = random.between(1, 8),
          .row_bytes = random.between(1, 500),
          .narrowest_row_bytes = random.between(1, 100),
          .gathered_panel_bytes = random.between(1, 2000),
          .smallest_panel = random.between(1, 100),
          .scanned_piece_bytes = random.between(1, 4000),
          .piece_length_per_byte = random.between(0, 1)};
}

// With no kind, a reduction.
template <class Task>
std::vector<std::uint64_t> expected_results(const Task& task, const detail::Lines& lines,
                                            std::optional<ScanKind> kind) {
  std::vector<std::uint64_t> results(kind ? lines.count * lines.length : lines.count);
  std::vector<typename Task::Accumulator> line(lines.length);
  const auto result_of = [&](std::int64_t count) {
    if (count == 0) return task.op.finish(task.outside.start);
    const auto& total = line[count - 1];
    return task.op.finish(task.outside.has_initial ? task.op(task.outside.start, total) : total);
  };
  for (std::int64_t index = 0; index < lines.count; ++index) {
    const detail::Offsets first = locate(lines.across, index);
    for (std::int64_t i = 0; i < lines.length; ++i)
      line[i] = task.op.enter(task.source(first.in + locate(lines.along, i).in), i);
    tree_scan(line.data(), lines.length, task.op);
    if (!kind) results[first.out] = result_of(lines.length);
    for (std::int64_t i = 0; kind && i < lines.length; ++i)
      results[first.out + locate(lines.along, i).out] = result_of(kind == ScanKind::inclusive ? i + 1 : i);
  }
  return results;
}

template <class Inner>
void check_random_splits() {
  using Operator = detail::WithNeutral<Inner>;
  Random random(2);
  for (int trial = 0; trial < 1000; ++trial) {
    Dims shape;
    for (int axis = 0; axis < 3; ++axis) shape.push_back(random.between(1, random.chance(0.6) ? 3 : 20));
    const auto axis = static_cast<int>(random.between(0, 2));
    shape[axis] = random.between(1, random.chance(0.5) ? 20 : 300);
    const auto kind =
        random.pick(std::array<std::optional<ScanKind>, 3>{{{}, ScanKind::inclusive, ScanKind::exclusive}});
    const detail::Lines lines = dense_lines(shape, axis, kind ? Algorithm::scan : Algorithm::reduce);
    const auto tuning = tiny_tuning(random);
    const auto threads = static_cast<int>(random.between(1, 5));

    std::vector<std::uint64_t> results(kind ? lines.count * lines.length : lines.count);
    const Operator op{};
    const detail::Task<Operator, ScrambledOffset, detail::Store<std::uint64_t>> task = {
        op, {}, {results.data()}, {op.enter(12345, -1), random.chance(0.5)}};
    if (kind) {
      detail::cpu::scan_lines(task, lines, *kind, threads, tuning);
    } else {
      detail::cpu::reduce_lines(task, lines, threads, tuning);
    }
    ASSERT_EQ(results, expected_results(task, lines, kind)) << "trial " << trial << ": " << to_string(lines);
  }
}

TEST(CpuSplit, NoSplitChangesTheTree) { check_random_splits<Compose<false>>(); }
TEST(CpuSplit, AssociativeRoutesKeepOperandOrder) { check_random_splits<Compose<true>>(); }

}  // namespace
}  // namespace treefold::test
