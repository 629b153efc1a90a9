// What goes wrong on one rank is thrown on all, and the next call still works.
#include <gtest/gtest.h>

#include "mpi/world.hpp"
#include "support/expect_error.hpp"

namespace treefold::test {
namespace {

class MpiErrors : public testing::Test {
 protected:
  void SetUp() override {
    if (world_size() == 1) GTEST_SKIP() << "one rank cannot disagree";
  }
  void TearDown() override { EXPECT_EQ(mpi::allreduce(MPI_COMM_WORLD, cpu, values, sum), 6 * world_size()); }

  // `call(odd)` is made with `odd` set on one rank, for each rank in turn.
  static void expect_on_all(ErrorKind kind, const std::vector<std::string>& phrases,
                            const std::function<void(bool)>& call) {
    for (int rank = 0; rank < world_size(); ++rank)
      expect_error(kind, phrases, [&] { call(rank == world_rank()); });
  }

  Executor cpu = on_cpu();
  std::vector<float> values = std::vector<float>(6, 1.0F);
  std::vector<float> out = std::vector<float>(6);
  MPI_Comm world = MPI_COMM_WORLD;
};

TEST_F(MpiErrors, RanksThatDisagree) {
  const auto disagree = [](const std::string& phrase, const std::function<void(bool)>& call) {
    expect_on_all(ErrorKind::value, {"the ranks disagree", phrase}, call);
  };
  disagree("for the max",
           [&](bool odd) { mpi::allreduce<float>(world, cpu, values, odd ? Op::max : Op::sum); });
  disagree("for the var",
           [&](bool odd) { mpi::allreduce<float>(world, cpu, values, odd ? Op::var : Op::mean); });
  disagree("with ddof 1",
           [&](bool odd) { mpi::allreduce(world, cpu, values, var, {.ddof = odd ? 1.0 : 0.0}); });
  disagree("from 2", [&](bool odd) { mpi::allreduce(world, cpu, values, sum, {.initial = odd ? 2 : 1}); });
  disagree("skipping NaNs", [&](bool odd) { mpi::allreduce(world, cpu, values, sum, {.skip_nan = odd}); });
  disagree("(rows, 3)",
           [&](bool odd) { mpi::allreduce(world, cpu, view(values, {odd ? 2 : 3, odd ? 3 : 2}), sum); });
  disagree("of int32", [&](bool odd) {
    mpi::allreduce<double>(
        world, cpu, view(static_cast<const void*>(values.data()), odd ? DType::int32 : DType::float32, {6}),
        sum);
  });
  disagree("in reverse", [&](bool odd) { mpi::scan(world, cpu, values, out, sum, {.reverse = odd}); });
  disagree("exclusive", [&](bool odd) { mpi::scan(world, cpu, values, out, sum, {.exclusive = odd}); });
  disagree("mpi::dot", [&](bool odd) {
    odd ? mpi::dot(world, cpu, values, values) : mpi::allreduce(world, cpu, values, sum);
  });
  disagree("mpi::merge", [&](bool odd) {
    if (odd) mpi::merge(world, Accumulator(sum));
    mpi::together(world, [] {});
  });
  disagree("'b'", [&](bool odd) { mpi::check_same(world, odd ? "b" : "a"); });
}

TEST_F(MpiErrors, ABadArgumentAtEachStep) {
  expect_on_all(ErrorKind::axis, {"rank ", "axis 4"},
                [&](bool odd) { mpi::allreduce(world, cpu, values, sum, {.axes = {odd ? 4 : 0}}); });
  expect_on_all(ErrorKind::shape, {"rank ", "y has shape (5,)"},
                [&](bool odd) { mpi::dot(world, cpu, values, view(values.data(), {odd ? 5 : 6})); });
  expect_on_all(ErrorKind::value, {"rank ", "in is null"},
                [&](bool odd) { mpi::allreduce(world, cpu, view(odd ? nullptr : values.data(), {6}), sum); });
  expect_on_all(ErrorKind::shape, {"rank ", "out has shape (2,)"},
                [&](bool odd) { mpi::allreduce(world, cpu, values, view(out.data(), {odd ? 2 : 1}), sum); });
  expect_on_all(ErrorKind::shape, {"rank ", "out has shape (5,)"},
                [&](bool odd) { mpi::scan(world, cpu, values, view(out.data(), {odd ? 5 : 6}), sum); });
}

TEST_F(MpiErrors, AFailureInTheProgramsOwnWork) {
  expect_on_all(ErrorKind::memory, {"out of memory"}, [&](bool odd) {
    mpi::together(world, [&] {
      if (odd) throw std::bad_alloc();
    });
  });
}

TEST_F(MpiErrors, AccumulatorsThatDoNotFollowEachOther) {
  expect_error(ErrorKind::value, {"not adjacent"},
               [&] { mpi::merge(world, Accumulator(sum).add(cpu, values)); });
  if (world_size() < 3) return;
  const int part = world_rank() < 2 ? 1 - world_rank() : world_rank();
  expect_error(ErrorKind::value, {"mpi::merge"}, [&] {
    mpi::merge(world, Accumulator(sum, {.offset = std::int64_t{6} * part}).add(cpu, values));
  });
}

TEST_F(MpiErrors, NoRowsAnywhereAndNoCommunicator) {
  expect_error(ErrorKind::shape, {"needs an initial value"},
               [&] { mpi::allreduce(world, cpu, view(values.data(), {0}), min); });
  expect_error(ErrorKind::value, {"MPI_COMM_NULL"}, [&] { mpi::allreduce(MPI_COMM_NULL, cpu, values, sum); });
}

}  // namespace
}  // namespace treefold::test
