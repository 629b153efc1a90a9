// A stray load ends this program, since the arrays and the kernels' scratch all lie next to guards.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "cpu/guarded_memory.hpp"
#include "cpu/instruction_sets.hpp"
#include "treefold/treefold.hpp"

namespace treefold::test {
namespace {

std::string bytes_of(const AnyBuffer& buffer) {
  return {static_cast<const char*>(buffer.data()), buffer.size_bytes()};
}

// The bytes of a reduction and a scan along each axis.
std::string results(const Executor& cpu, DType type, const Dims& shape, Op op) {
  AnyBuffer in(cpu, type, shape);
  std::fill_n(static_cast<char*>(in.data()), in.size_bytes(), 0x3c);
  std::string all;
  for (const int axis : {0, 1}) {
    AnyBuffer totals(cpu, result_dtype(op, type), {shape[1 - axis]});
    reduce(cpu, in.view(), totals.view(), op, {.axes = {axis}});
    all += bytes_of(totals);
    if (op == Op::argmax || op == Op::norm) continue;
    AnyBuffer prefixes(cpu, result_dtype(op, type), shape);
    scan(cpu, in.view(), prefixes.view(), op, {.axis = axis});
    all += bytes_of(prefixes);
  }
  if (op == Op::sum && detail::category(type) >= detail::Category::real) {
    AnyBuffer states(cpu, type, shape);
    linear_recurrence(cpu, in.view(), in.view(), states.view(), {.axis = 0});
    all += bytes_of(states);
  }
  return all;
}

void check(DType type, Op op) {
  for (const Dims& shape : {Dims{67, 1031}, Dims{2064, 3}, Dims{1024, 17}}) {
    const std::string expected = results(on_cpu({.threads = 1}), type, shape, op);
    for (const InstructionSet set : instruction_sets()) {
      for (const bool at_the_end : {false, true}) {
        guards_the_end = at_the_end;
        EXPECT_TRUE(results(on_cpu({.threads = 2, .instruction_set = set}), type, shape, op) == expected)
            << name(op) << " of " << name(type) << " " << to_string(shape);
      }
    }
  }
}

TEST(CpuGuarded, NoKernelLoadsOutsideItsArrays) {
  using enum DType;
  for (const DType type : {uint8, int32, int64, float16, float32, float64, complex64, complex128}) {
    for (const Op op : {Op::sum, Op::prod, Op::any}) check(type, op);
  }
  for (const DType type : {float32, float64}) {
    for (const Op op : {Op::max, Op::argmax, Op::norm, Op::logsumexp}) check(type, op);
  }
}

}  // namespace
}  // namespace treefold::test
