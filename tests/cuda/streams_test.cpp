// Calls are queued on the caller's stream, and do not disturb each other.
#include <chrono>
#include <deque>
#include <future>
#include <thread>
#include <vector>

#include "cuda/fixture.hpp"

namespace treefold::test {
namespace {

using Streams = CudaTest;

// Scans and reductions of rows and columns, all of which need scratch memory, and differing amounts.
Case varied_case(int index) {
  const std::int64_t columns = index % 3 == 0 ? 1 : 1 + 9 * index % 70;
  return {.form = index % 4 == 3 ? reduction : inclusive,
          .in = index % 5 == 4 ? float64 : float32,
          .shape = {(2'000'000 + 50'001 * index) / columns, columns},
          .axes = Dims{0},
          .seed = static_cast<std::uint64_t>(index)};
}

// Queues the same call many times, checking some of them.
void repeat(Prepared& call, const Executor& gpu, cudaStream_t stream) {
  for (int round = 1; round <= 100; ++round) {
    call.poison_output(stream);
    call.queue(gpu);
    if (round % 25 == 0) call.expect_right(stream);
  }
}

TEST_F(Streams, ACallFollowsEarlierWorkAndReturnsBeforeIt) {
  const Stream stream;
  const auto gpu = on_cuda(stream);
  const std::vector<float> host_ones(1 << 24, 1.0F);
  const auto ones = to_device(gpu, host_ones);
  auto values = to_device(gpu, std::vector<float>(host_ones.size()));
  Buffer<float> total(gpu, {});
  reduce(on_cuda(), values, total, sum);  // CUDA may synchronise to load a kernel the first time
  ok(cudaDeviceSynchronize());

  // The stream stays blocked until the call has returned. The limit only turns a hang into a failure.
  struct Gate {
    std::promise<void> opened;
    bool gave_up = false;
  } gate;
  ok(cudaLaunchHostFunc(
      stream,
      [](void* data) {
        auto& held = *static_cast<Gate*>(data);
        held.gave_up =
            held.opened.get_future().wait_for(std::chrono::seconds(20)) == std::future_status::timeout;
      },
      &gate));
  ok(cudaMemcpyAsync(values.data(), ones.data(), ones.size_bytes(), cudaMemcpyDeviceToDevice, stream));
  reduce(gpu, values, total, sum);
  gate.opened.set_value();
  EXPECT_EQ(total.to_vector()[0], 16777216.0F);
  EXPECT_FALSE(gate.gave_up) << "the call waited for the stream";
}

TEST_F(Streams, EachCallSeesTheResultOfTheOneBefore) {
  const Stream stream;
  const auto gpu = on_cuda(stream);
  for (const std::int64_t length : {100, 20'000, 3'000'000}) {
    std::vector<std::uint32_t> expected(length, 1);
    auto first = to_device(gpu, expected);
    Buffer<std::uint32_t> second(gpu, {length});
    for (int round = 0; round < 100; ++round) {
      scan(gpu, first, second, sum);
      scan(gpu, second, first, sum, {.reverse = true});
    }
    for (int round = 0; round < 200; ++round)
      scan(on_cpu(), expected, expected, sum, {.reverse = round % 2 == 1});
    EXPECT_TRUE(first.to_vector() == expected) << "length " << length;
  }
}

TEST_F(Streams, ManyStreamsAtOnce) {
  constexpr int count = 32;
  const std::vector<Stream> streams(count);
  std::deque<Prepared> calls;
  for (int index = 0; index < count; ++index) calls.emplace_back(varied_case(index));
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int index = 0; index < count; ++index) {
    threads.emplace_back([&, index] { repeat(calls[index], on_cuda(streams[index]), streams[index]); });
  }
}

TEST_F(Streams, ThreadsShareAnExecutor) {
  std::deque<Prepared> calls;
  for (int index = 0; index < 8; ++index) calls.emplace_back(varied_case(index));
  const Stream own;
  // The second is one handle, but a different stream in each thread.
  for (cudaStream_t stream : {static_cast<cudaStream_t>(own), cudaStreamPerThread}) {
    const auto gpu = on_cuda(stream);
    std::vector<std::jthread> threads;
    threads.reserve(calls.size());
    for (Prepared& call : calls) threads.emplace_back([&] { repeat(call, gpu, stream); });
  }
}

TEST_F(Streams, MoreStreamsThanScratchIsKeptFor) {
  Prepared call({.form = inclusive, .shape = {100'000}});
  for (int made = 0; made < 4200; ++made) {
    const Stream stream;
    call.poison_output(stream);
    call.queue(on_cuda(stream));
    if (made % 100 == 0 || made > 4090) call.expect_right(stream);
    ok(cudaStreamSynchronize(stream));
  }
}

}  // namespace
}  // namespace treefold::test
