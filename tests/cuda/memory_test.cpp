// Scratch memory, the caller's allocator, and memory that is exhausted or in the wrong place.
#include <vector>

#include "cuda/fixture.hpp"
#include "support/expect_error.hpp"

namespace treefold::test {
namespace {

using Memory = CudaTest;

TEST_F(Memory, TheCallersAllocatorSuppliesTheScratch) {
  const Stream stream;
  std::size_t asked = 0;
  int outstanding = 0;
  const CudaAllocator allocator = {.allocate =
                                       [&](std::size_t bytes, cudaStream_t on) {
                                         void* memory = nullptr;
                                         ok(cudaMallocAsync(&memory, bytes, on));
                                         ok(cudaMemsetAsync(memory, 1, bytes, on));
                                         asked += bytes;
                                         ++outstanding;
                                         return memory;
                                       },
                                   .release =
                                       [&](void* memory, cudaStream_t on) {
                                         ok(cudaFreeAsync(memory, on));
                                         --outstanding;
                                       }};
  constexpr std::size_t length = 3'000'000;
  Prepared call({.form = inclusive, .shape = {length}});
  call.queue(on_cuda(stream, {.allocator = allocator}));
  call.expect_right(stream);
  EXPECT_GT(asked, 0U);
  EXPECT_LT(asked, length * sizeof(float) / 100);
  EXPECT_EQ(outstanding, 0);
}

TEST_F(Memory, AnAllocatorThatRunsOutIsReported) {
  const CudaAllocator empty = {.allocate = [](std::size_t, cudaStream_t) -> void* { return nullptr; },
                               .release = [](void*, cudaStream_t) {}};
  Prepared call({.form = inclusive, .shape = {100'000}});
  expect_error(ErrorKind::memory, {"allocator", "out of memory"},
               [&] { call.queue(on_cuda(nullptr, {.allocator = empty})); });
  expect_error(ErrorKind::value, {"allocate and release"},
               [&] { on_cuda(nullptr, {.allocator = {.allocate = empty.allocate}}); });
}

TEST_F(Memory, AFullDeviceIsReportedAndTheLibraryGoesOn) {
  const Stream stream;
  const auto gpu = on_cuda(stream);
  // One element, broadcast, whose reduction needs more scratch than the pool can be holding.
  const auto one = to_device(gpu, std::vector<float>{1});
  const auto huge = view(one.data(), {std::int64_t{1} << 38}, {0});
  Buffer<float> total(gpu, {});
  {
    std::vector<Buffer<std::uint8_t>> hoard;
    for (std::int64_t bytes = std::int64_t{1} << 40; bytes >= 1 << 25;) {
      try {
        hoard.emplace_back(gpu, Dims{bytes});
      } catch (const Error& error) {
        EXPECT_EQ(error.kind(), ErrorKind::memory) << error.what();
        bytes /= 2;
      }
    }
    expect_error(ErrorKind::memory, {"scratch", "out of memory"}, [&] { reduce(gpu, huge, total, sum); });
    ok(cudaGetLastError());
  }
  reduce(gpu, huge, total, sum);
  EXPECT_EQ(total.to_vector()[0], 0x1p38F);
}

TEST_F(Memory, HostMemoryIsUsedIfTheDeviceCanReachItAndRefusedIfNot) {
  void* pinned = nullptr;
  ok(cudaMallocHost(&pinned, 100 * sizeof(int)));
  std::fill_n(static_cast<int*>(pinned), 100, 3);
  EXPECT_EQ(reduce(on_cuda(), view(static_cast<int*>(pinned), {100}), sum), 300);
  ok(cudaFreeHost(pinned));

  int device = 0;
  int reads_pageable = 0;
  ok(cudaGetDevice(&device));
  ok(cudaDeviceGetAttribute(&reads_pageable, cudaDevAttrPageableMemoryAccess, device));
  const std::vector<int> pageable(100, 3);
  if (reads_pageable != 0) {
    EXPECT_EQ(reduce(on_cuda(), pageable, sum), 300);
  } else {
    expect_error(ErrorKind::device, {"in is in host memory"}, [&] { reduce(on_cuda(), pageable, sum); });
  }
  EXPECT_EQ(reduce(on_cuda(), to_device(on_cuda(), pageable), sum), 300);
}

}  // namespace
}  // namespace treefold::test
