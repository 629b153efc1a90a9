// Ragged calls in graphs and on streams, and where their faults are reported.
#include <numeric>
#include <thread>

#include "cuda/fixture.hpp"
#include "support/expect_error.hpp"
#include "support/user_types.hpp"

namespace treefold::test {
namespace {

using RaggedOnCuda = CudaTest;

// One call of each kind, on a square matrix whose columns also serve as keys. Each writes a row of `out`.
class EveryCall {
 public:
  static constexpr int size = 100'000;

  explicit EveryCall(const Executor& executor)
      : values_(executor, {size}),
        offsets_(executor, {size + 1}),
        keys_(executor, {size}),
        run_keys_(executor, {size}),
        runs_(executor, {}),
        out_(executor, {8, size}) {}

  // The lengths, the number of runs and the groups all differ with the seed.
  void fill(std::uint64_t seed) {
    Random random(seed);
    std::vector<int> offsets = {0};
    std::vector<int> keys;
    while (offsets.size() <= size) {
      const auto length = static_cast<int>(random.between(0, random.chance(0.01) ? 5000 : 6));
      offsets.push_back(std::min(offsets.back() + length, size));
      keys.resize(offsets.back(), static_cast<int>(random.between(0, size - 1)));
    }
    keys.resize(size);
    values_.copy_from_host(random_values<float>(random, size).data(), values_.size_bytes());
    offsets_.copy_from_host(offsets.data(), offsets_.size_bytes());
    keys_.copy_from_host(keys.data(), keys_.size_bytes());
    out_.copy_from_host(std::vector<float>(element_count(out_.shape()), -1).data(), out_.size_bytes());
  }

  void queue(const Executor& executor) {
    const auto row = [&](int index) { return view(out_.data() + std::int64_t{index} * size, {size}); };
    const CsrMatrix matrix = csr(offsets_, keys_, values_, {size, size});
    segment_reduce(executor, values_, offsets_, row(0), sum);
    segment_scan(executor, values_, offsets_, row(1), sum, {.reverse = true});
    reduce_by_key(executor, keys_, values_, run_keys_, row(2), runs_, var);
    scan_by_key(executor, keys_, values_, row(3), sum);
    scatter_reduce(executor, values_, keys_, row(4), mean);
    matvec(executor, matrix, values_, row(5), {.alpha = 3, .beta = view(values_.data(), {})});
    matvec(executor, matrix, values_, row(6), {.transpose = true});
    axpby(executor, -ratio(view(values_.data(), {}), runs_), row(0), 0, row(7));
  }

  [[nodiscard]] std::vector<float> results() const { return out_.to_vector(); }

 private:
  Buffer<float> values_;
  Buffer<int> offsets_;
  Buffer<int> keys_;
  Buffer<int> run_keys_;
  Buffer<std::int64_t> runs_;
  Buffer<float> out_;
};

std::vector<float> results_on_cpu(std::uint64_t seed) {
  EveryCall calls(on_cpu());
  calls.fill(seed);
  calls.queue(on_cpu());
  return calls.results();
}

// A replay sees other offsets and keys than the capture did, so the host cannot have looked at them.
TEST_F(RaggedOnCuda, AGraphTakesNewOffsetsAndKeys) {
  const Stream stream;
  EveryCall calls(on_cuda(stream));
  cudaGraph_t graph = capture(stream, [&] { calls.queue(on_cuda(stream)); });
  cudaGraphExec_t executable = instantiate(graph);
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    calls.fill(seed);
    ok(cudaGraphLaunch(executable, stream));
    ASSERT_TRUE(same_bits(calls.results(), results_on_cpu(seed))) << seed;
  }
  ok(cudaGraphExecDestroy(executable));
  ok(cudaGraphDestroy(graph));
}

TEST_F(RaggedOnCuda, ManyStreamsAtOnce) {
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    threads.emplace_back([seed, expected = results_on_cpu(seed)] {
      const Stream stream;
      EveryCall calls(on_cuda(stream));
      for (int round = 0; round < 20; ++round) {
        calls.fill(seed);
        calls.queue(on_cuda(stream));
        ASSERT_TRUE(same_bits(calls.results(), expected));
      }
    });
  }
}

class BadKey {
 public:
  explicit BadKey(const std::array<int, 3>& keys) : keys_(to_device(on_cuda(), keys)) {}
  void queue(cudaStream_t stream) { scatter_reduce(on_cuda(stream), keys_, keys_, out_, max); }

 private:
  Buffer<int> keys_;
  Buffer<int> out_{on_cuda(), {2}};
};

TEST_F(RaggedOnCuda, AFaultBelongsToItsStreamAndIsThrownOnce) {
  const Stream stream;
  const Stream other;
  BadKey first({0, 1, 7});
  BadKey second({9, 1, 0});
  first.queue(stream);
  second.queue(stream);
  ok(cudaStreamSynchronize(stream));
  EXPECT_NO_THROW(on_cuda(other).wait());
  expect_error(ErrorKind::value, {"keys[2] is 7"}, [&] { on_cuda(stream).wait(); });
  EXPECT_NO_THROW(on_cuda(stream).wait());
}

TEST_F(RaggedOnCuda, EachReplayReportsItsFault) {
  const Stream stream;
  BadKey call({0, -4, 1});
  cudaGraph_t graph = capture(stream, [&] { call.queue(stream); });
  cudaGraphExec_t executable = instantiate(graph);
  EXPECT_NO_THROW(on_cuda(stream).wait());
  for (int replay = 0; replay < 3; ++replay) {
    ok(cudaGraphLaunch(executable, stream));
    expect_error(ErrorKind::value, {"keys[1] is -4"}, [&] { on_cuda(stream).wait(); });
  }
  ok(cudaGraphExecDestroy(executable));
  ok(cudaGraphDestroy(graph));
}

TEST_F(RaggedOnCuda, MillionsOfFaultsGiveTheFirst) {
  std::vector<int> host_keys(1 << 24);
  std::iota(host_keys.begin(), host_keys.end(), 0);
  const auto keys = to_device(on_cuda(), host_keys);
  Buffer<int> out(on_cuda(), {123'456});
  scatter_reduce(on_cuda(), keys, keys, out, max);
  expect_error(ErrorKind::value, {"keys[123456] is 123456"}, [&] { on_cuda().wait(); });
}

TEST_F(RaggedOnCuda, MoreGroupsThan32BitsHold) {
  std::size_t available = 0;
  std::size_t total = 0;
  ok(cudaMemGetInfo(&available, &total));
  if (available < std::size_t{24} << 30) GTEST_SKIP() << "this needs 24 GiB on the GPU";
  constexpr std::int64_t last = (std::int64_t{1} << 31) + 5;
  const auto gpu = on_cuda();
  const Grouping grouping(gpu, to_device(gpu, std::array<std::int64_t, 5>{last, 5, last, -1, last - 2}),
                          last + 1, {.drop_out_of_range = true});
  EXPECT_EQ(grouping.order().dtype(), DType::int64);
  Buffer<std::uint8_t> out(gpu, {last + 1});
  scatter_reduce(gpu, to_device(gpu, std::array<std::uint8_t, 5>{1, 2, 4, 8, 16}), grouping, out, sum);
  EXPECT_EQ(reduce(gpu, out, sum), 23U);
  EXPECT_EQ(reduce(gpu, view(out.data() + last, {1}), sum), 5U);
  EXPECT_EQ(reduce(gpu, out, argmax), last - 2);
}

TEST_F(RaggedOnCuda, AnOldFailureOfTheCallersIsNotOurs) {
  const auto gpu = on_cuda();
  const auto keys = to_device(gpu, std::array{1, 1, 0});
  Buffer<int> out(gpu, {3});
  void* memory = nullptr;
  ASSERT_NE(cudaMalloc(&memory, std::size_t{1} << 60), cudaSuccess);
  scatter_reduce(gpu, keys, keys, out, sum);
  EXPECT_EQ(out.to_vector(), (std::vector{0, 2, 0}));
  ASSERT_NE(cudaMalloc(&memory, std::size_t{1} << 60), cudaSuccess);
  scan_by_key(gpu, keys, keys, out, sum);
  EXPECT_EQ(out.to_vector(), (std::vector{1, 2, 0}));
}

TEST_F(RaggedOnCuda, CallsInOneCaptureShareTheirScratch) {
  const Stream stream;
  const auto gpu = on_cuda(stream);
  const auto keys = to_device(gpu, std::vector<int>(1 << 24, 1));
  Buffer<int> out(gpu, {2});
  const auto free_bytes = [] {
    std::size_t available = 0;
    std::size_t total = 0;
    ok(cudaMemGetInfo(&available, &total));
    return static_cast<std::int64_t>(available);
  };
  const std::int64_t before = free_bytes();
  cudaGraph_t graph = capture(stream, [&] {
    for (int call = 0; call < 40; ++call) scatter_reduce(gpu, keys, keys, out, sum);
  });
  // Each call needs over 300 MB. The margin is for other programs on the GPU.
  EXPECT_LT(before - free_bytes(), std::int64_t{4} << 30);
  cudaGraphExec_t executable = instantiate(graph);
  ok(cudaGraphLaunch(executable, stream));
  EXPECT_EQ(out.to_vector(), (std::vector{0, 1 << 24}));
  ok(cudaGraphExecDestroy(executable));
  ok(cudaGraphDestroy(graph));
}

}  // namespace
}  // namespace treefold::test
