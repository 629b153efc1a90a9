// The checked launch on a real GPU. tests/unit/launch_limits_test.cpp has the messages' wording.
#include <cstdio>
#include <cstdlib>

#include "cuda/fixture.hpp"
#include "support/expect_error.hpp"
#include "treefold/launch.cuh"

namespace treefold::test {
namespace {

using CheckedLaunch = CudaTest;

__global__ void add_to(double* total, double term) { atomicAdd(total, term); }

__global__ __launch_bounds__(64) void bounded() {}

// Volatile accesses keep their order, so all the values are live at once.
__global__ void hungry(volatile float* data) {
  float held[100];
#pragma unroll
  for (int i = 0; i < 100; ++i) held[i] = data[i];
#pragma unroll
  for (int i = 0; i < 100; ++i) data[i] = held[99 - i];
}

TEST_F(CheckedLaunch, RunsOnItsStreamAndConvertsArguments) {
  const Stream stream;
  auto total = to_device(on_cuda(stream), std::array{0.0});
  treefold::launch(add_to, {.grid = {2, 3}, .block = dim3(4, 5, 2), .stream = stream}, total.data(), 2);
  EXPECT_EQ(total.to_vector()[0], 480);
}

TEST_F(CheckedLaunch, NamesTheLimitAndLeavesTheGpuUsable) {
  Buffer<float> data(on_cuda(), {100});
  expect_error(ErrorKind::device, {"hungry", "1024 threads x 1", "registers, over the limit of 65536"},
               [&] { treefold::launch(hungry, {.grid = 1, .block = 1024}, data.data()); });
  expect_error(ErrorKind::device, {"bounded", "__launch_bounds__", "64"},
               [] { treefold::launch(bounded, {.grid = 1, .block = 128}); });
  expect_error(ErrorKind::device, {"50000 bytes", "cudaFuncSetAttribute"},
               [] { treefold::launch(bounded, {.grid = 1, .block = 1, .shared_bytes = 50'000}); });
  expect_error(ErrorKind::device, {"1000000 bytes", "this GPU's limit"},
               [] { treefold::launch(bounded, {.grid = 1, .block = 1, .shared_bytes = 1'000'000}); });
  expect_error(ErrorKind::value, {"bounded", "grid.x is 4294967297"},
               [] { treefold::launch(bounded, {.grid = (1LL << 32) + 1, .block = 1}); });
  ok(cudaGetLastError());
  treefold::launch(bounded, {.grid = 1, .block = 64, .wait = true});
}

[[noreturn]] void fault_and_launch_again() {
  for (const bool wait : {true, false}) {
    try {
      treefold::launch(add_to, {.grid = 1, .block = 1, .wait = wait}, nullptr, 1);
    } catch (const Error& error) {
      std::fputs(error.what(), stderr);
    }
  }
  std::_Exit(0);
}

// In a process of its own, since the fault takes the context down.
TEST_F(CheckedLaunch, ReportsAFaultInTheKernel) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(fault_and_launch_again(), testing::ExitedWithCode(0),
              "add_to.*illegal memory access.*earlier work");
}

}  // namespace
}  // namespace treefold::test
