// With tiny tuning constants, small arrays go through every strategy and every kind of split. The source is a
// function of the offset and the operators are the test's own, as a user's would be.
#include <gtest/gtest.h>

#include <optional>
#include <vector>

#include "cpu/shapes.hpp"
#include "cpu/splits.hpp"
#include "support/order.hpp"
#include "support/random.hpp"
#include "treefold/cpu/run.hpp"

namespace treefold::test {
namespace {

using detail::ScanKind;
using detail::cpu::Algorithm;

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
