// Calls can be captured in a CUDA graph, which then depends on nothing outside itself.
#include <array>

#include "cuda/fixture.hpp"
#include "support/expect_error.hpp"

namespace treefold::test {
namespace {

using Graphs = CudaTest;

// The input alternates, so that totals left over from the replay before would show.
TEST_F(Graphs, AThousandReplays) {
  const Stream stream;
  for (const Case& base : {Case{.form = inclusive, .shape = {300'001}}, Case{.shape = {300'001}},
                           Case{.form = exclusive, .shape = {5000, 40}, .axes = Dims{0}},
                           Case{.op = Op::var, .shape = {3, 20'000}, .axes = Dims{1}}}) {
    Case other = base;
    other.seed = 2;
    const std::array<Prepared, 2> inputs = {Prepared(base), Prepared(other)};
    Prepared call(base);
    cudaGraph_t graph = capture(stream, [&] { call.queue(on_cuda(stream)); });
    cudaGraphExec_t executable = instantiate(graph);
    ok(cudaGraphDestroy(graph));
    for (int replay = 0; replay < 1000; ++replay) {
      call.take_input_of(inputs.at(replay % 2), stream);
      call.poison_output(stream);
      ok(cudaGraphLaunch(executable, stream));
      call.expect_right(stream);
    }
    ok(cudaGraphExecDestroy(executable));
  }
}

TEST_F(Graphs, CanBeClonedAndInstantiatedTwice) {
  const Stream stream;
  Prepared call({.form = inclusive, .shape = {1'000'003}});
  cudaGraph_t graph = capture(stream, [&] { call.queue(on_cuda(stream)); });
  cudaGraph_t clone = nullptr;
  ok(cudaGraphClone(&clone, graph));
  const std::array executables = {instantiate(graph), instantiate(graph), instantiate(clone)};
  ok(cudaGraphDestroy(graph));
  ok(cudaGraphDestroy(clone));
  for (cudaGraphExec_t executable : executables) {
    call.poison_output(stream);
    ok(cudaGraphLaunch(executable, stream));
    call.expect_right(stream);
    ok(cudaGraphExecDestroy(executable));
  }
}

TEST_F(Graphs, ShareNoScratchWithEachOtherOrTheStreamTheyCameFrom) {
  const std::array<Stream, 3> streams;
  const auto gpu = on_cuda(streams[0]);
  const auto scan_of = [](std::uint64_t seed) {
    return Prepared({.form = inclusive, .shape = {4'000'000}, .seed = seed});
  };
  std::array calls = {scan_of(1), scan_of(2), scan_of(3)};
  std::array<cudaGraphExec_t, 3> executables{};
  for (int index : {1, 2}) {
    cudaGraph_t graph = capture(streams[0], [&] { calls.at(index).queue(gpu); });
    executables.at(index) = instantiate(graph);
    ok(cudaGraphDestroy(graph));
  }
  for (int round = 1; round <= 200; ++round) {
    calls[0].queue(gpu);
    for (int index : {1, 2}) ok(cudaGraphLaunch(executables.at(index), streams.at(index)));
    for (int index = 0; index < 3 && round % 20 == 0; ++index)
      calls.at(index).expect_right(streams.at(index));
  }
  for (int index : {1, 2}) ok(cudaGraphExecDestroy(executables.at(index)));
}

TEST_F(Graphs, ACallThatWaitsIsRefusedAndTheCaptureGoesOn) {
  const Stream stream;
  const auto gpu = on_cuda(stream);
  const auto values = to_device(gpu, std::vector<float>(10));
  cudaGraph_t graph = capture(stream, [&] {
    expect_error(ErrorKind::device, {"captured", "output view"}, [&] { reduce(gpu, values, sum); });
  });
  ok(cudaGraphDestroy(graph));
}

}  // namespace
}  // namespace treefold::test
