// What the tests of streams, graphs and memory share.
#pragma once

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <memory>
#include <utility>

#include "support/backends.hpp"
#include "support/data.hpp"
#include "support/reference.hpp"
#include "support/report.hpp"
#include "treefold/treefold.hpp"

namespace treefold::test {

inline void ok(cudaError_t status) { ASSERT_EQ(status, cudaSuccess) << cudaGetErrorString(status); }

class CudaTest : public testing::Test {
 protected:
  void SetUp() override { require_cuda(); }
};

class Stream {
 public:
  Stream() { ok(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking)); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { ok(cudaStreamDestroy(handle_)); }
  operator cudaStream_t() const { return handle_; }

 private:
  cudaStream_t handle_ = nullptr;
};

template <class Queue>
cudaGraph_t capture(cudaStream_t stream, const Queue& queue) {
  ok(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  queue();
  cudaGraph_t graph = nullptr;
  ok(cudaStreamEndCapture(stream, &graph));
  return graph;
}

inline cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t executable = nullptr;
  ok(cudaGraphInstantiate(&executable, graph));
  return executable;
}

// A call with its input on the GPU and its right answer at hand, to be queued any number of times.
class Prepared {
 public:
  explicit Prepared(Case call)
      : call_(std::move(call)),
        input_(make_input(call_)),
        expected_(reference(call_, input_)),
        in_(on_cuda(), call_.in, call_.shape),
        out_(on_cuda(), call_.out_type(), call_.out_shape()) {
    in_.copy_from_host(input_.bytes.data(), input_.bytes.size());
  }

  void queue(const Executor& executor) { launch(executor, call_, in_.view(), out_.view()); }
  void poison_output(cudaStream_t stream) {
    ok(cudaMemsetAsync(out_.data(), 0xa5, out_.size_bytes(), stream));
  }
  void take_input_of(const Prepared& other, cudaStream_t stream) {
    ok(cudaMemcpyAsync(in_.data(), other.in_.data(), in_.size_bytes(), cudaMemcpyDeviceToDevice, stream));
    expected_ = other.expected_;
  }
  // Waits for the stream.
  void expect_right(cudaStream_t stream) const {
    Array actual(expected_.type, expected_.shape);
    ok(cudaMemcpyAsync(actual.bytes.data(), out_.data(), out_.size_bytes(), cudaMemcpyDeviceToHost, stream));
    ok(cudaStreamSynchronize(stream));
    expect_same_bits(describe(call_), actual, expected_);
  }

 private:
  Case call_;
  Array input_;
  Array expected_;
  AnyBuffer in_;
  AnyBuffer out_;
};

}  // namespace treefold::test
