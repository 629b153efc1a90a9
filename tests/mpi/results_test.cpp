// Arrays split at random give the bits of the reference. Every rank draws the same cases.
#include <gtest/gtest.h>

#include "mpi/world.hpp"
#include "support/cuts.hpp"
#include "support/data.hpp"
#include "support/placed_array.hpp"
#include "support/random_case.hpp"
#include "support/reference.hpp"
#include "support/report.hpp"

namespace treefold::test {
namespace {

// The first ranks take the GPUs and OpenCL devices that there are, and the others the CPU.
Executor own_device() {
  std::vector<Device> present = devices();
  std::erase_if(present, [](const Device& device) { return !device.available || device.name == "cpu"; });
  return world_rank() < std::ssize(present) ? on_device(present[world_rank()].name) : on_cpu({.threads = 1});
}

Rows own_rows(Random& random, std::int64_t rows) {
  return random_cuts(random, rows, world_size())[world_rank()];
}

void check_split(const Executor& executor, Case call, Random& random) {
  call.in_place = false;
  const Rows rows = own_rows(random, call.shape[0]);
  PlacedArray in(executor, make_input(call), call.in_layout);
  PlacedArray out(executor, call.out_type(), call.out_shape(), call.out_layout);
  const AnyView mine = rows_of(call, in.view(), rows);
  Array expected = reference(call, in.placed_values());
  if (call.form == reduction) {
    mpi::allreduce(MPI_COMM_WORLD, executor, mine, out.view(), call.op,
                   {call.axes ? AxisSet(*call.axes) : AxisSet(), call.initial, call.skip_nan, call.ddof});
  } else {
    mpi::scan(MPI_COMM_WORLD, executor, mine, rows_of(call, out.view(), rows), call.op,
              {call.axes ? std::optional((*call.axes)[0]) : std::nullopt, call.form == exclusive,
               call.reverse, call.initial, call.skip_nan});
    // The other ranks' rows stay as they were here.
    const auto row_bytes = std::ssize(expected.bytes) / std::max<std::int64_t>(call.shape[0], 1);
    std::fill_n(expected.bytes.begin(), rows.first * row_bytes, std::byte{0xa5});
    std::fill(expected.bytes.begin() + (rows.first + rows.count) * row_bytes, expected.bytes.end(),
              std::byte{0xa5});
  }
  const auto [values, stray_write] = out.fetch();
  expect_same_bits(describe(call), values, expected);
  EXPECT_FALSE(stray_write) << describe(call);
}

TEST(Mpi, RandomCases) {
  Random random(world_size());
  for (int i = 0; i < 150; ++i)
    check_split(on_cpu({.threads = 1}), random_case_along_rows(random, 5000), random);
}

// With few operators, since OpenCL compiles a program for each.
TEST(Mpi, RanksOnDifferentDevices) {
  const Executor executor = own_device();
  Random random(world_size());
  for (int checked = 0; checked < 25;) {
    const Case call = random_case_along_rows(random, 20'000);
    if (call.op != Op::sum || call.in != float32 || call.out_type() != float32) continue;
    check_split(executor, call, random);
    ++checked;
  }
  const Case call = {.in = float32, .shape = {9999}};
  PlacedArray in(executor, make_input(call));
  const AnyView mine = rows_of(call, in.view(), own_rows(random, 9999));
  EXPECT_EQ(mpi::allreduce<float>(MPI_COMM_WORLD, executor, mine, sum),
            reference(call, make_input(call)).get<float>(0));
}

TEST(Mpi, DotProducts) {
  Random random(world_size());
  for (const DType type : {int32, float16, float32, float64, complex64}) {
    for (const auto& axes : {std::optional<Dims>(), std::optional<Dims>({0})}) {
      Case call = {.in = type, .shape = {1531, 3}, .axes = axes};
      const Array x = make_input(call);
      call.seed = 2;
      const Array y = make_input(call);
      PlacedArray first(on_cpu(), x, random_layout(random, call.shape, Repeats::never));
      PlacedArray second(on_cpu(), y);
      PlacedArray out(on_cpu(), call.out_type(), call.out_shape());
      const Rows rows = own_rows(random, call.shape[0]);
      mpi::dot(MPI_COMM_WORLD, on_cpu(), rows_of(call, first.view(), rows),
               rows_of(call, second.view(), rows), out.view(), {axes ? AxisSet(*axes) : AxisSet()});
      expect_same_bits(describe(call), out.fetch().values, dot_reference(call, x, y));
    }
  }
}

TEST(Mpi, MergedAccumulatorsScanInEitherOrderOfRanks) {
  Random random(world_size());
  const Case call = {.form = inclusive, .shape = {777}};
  PlacedArray in(on_cpu(), make_input(call));
  const Array expected = reference(call, make_input(call));
  for (const int part : {world_rank(), world_size() - 1 - world_rank()}) {
    const Rows rows = random_cuts(random, 777, world_size())[part];
    const AnyView mine = rows_of(call, in.view(), rows);
    auto [before, whole] =
        mpi::merge(MPI_COMM_WORLD, Accumulator(sum, {.offset = rows.first}).add(on_cpu(), mine));
    EXPECT_EQ(whole.result<float>(), expected.get<float>(776));
    PlacedArray out(on_cpu(), float32, {rows.count});
    before.scan(on_cpu(), mine, out.view());
    expect_same_bits("after a merge", out.fetch().values, expected.slice(rows.first, rows.count));
  }
}

TEST(Mpi, KeepsClearOfTheProgramsMessagesAndCommunicators) {
  int received = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  const std::vector<int> one = {1};
  EXPECT_EQ(mpi::allreduce(MPI_COMM_WORLD, on_cpu(), one, sum), world_size());
  for (int repeat = 0; repeat < 3; ++repeat) {
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, world_rank() % 2, 0, &half);
    EXPECT_EQ(mpi::allreduce(half, on_cpu(), one, sum), (world_size() + 1 - world_rank() % 2) / 2);
    MPI_Comm_free(&half);
  }
  const int sent = 42;
  MPI_Send(&sent, 1, MPI_INT, world_rank(), 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  EXPECT_EQ(received, sent);
}

TEST(Mpi, AMessageGoesInParts) {
  detail::MpiChannel channel(MPI_COMM_WORLD, 4);
  const int before = (world_rank() + world_size() - 1) % world_size();
  for (std::size_t size = 0; size < 10; ++size) {
    const auto message_of = [&](int rank) {
      std::vector<std::byte> message(size + rank);
      for (std::size_t at = 0; at < message.size(); ++at) message[at] = static_cast<std::byte>(at + rank);
      return message;
    };
    EXPECT_EQ(channel.exchange(message_of(world_rank()), (world_rank() + 1) % world_size(), before),
              message_of(before));
  }
}

}  // namespace
}  // namespace treefold::test
