// A graph captured from two streams that fork and join, launched three times.
#include <cstdio>
#include <cstdlib>
#include <cstring>

static void must(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::printf("%s\n", cudaGetErrorName(status));
  std::exit(2);
}

static void finish() {
  must(cudaGetLastError());
  must(cudaDeviceSynchronize());
}

template <class T>
T* managed(size_t count) {
  T* p;
  must(cudaMallocManaged(&p, count * sizeof(T)));
  std::memset(static_cast<void*>(p), 0, count * sizeof(T));
  return p;
}

static void expect(const char* what, long long got, long long want) {
  std::printf("%s: got %lld want %lld\n", what, got, want);
}

constexpr int N = 128;

__global__ void add(int* x, int amount) { x[threadIdx.x] += amount; }

__global__ void dot(const int* a, const int* b, int* total) {
  atomicAdd(total, a[threadIdx.x] * b[threadIdx.x]);
}

int main() {
  int *a = managed<int>(N), *b = managed<int>(N), *total, *result;
  must(cudaMalloc(&total, sizeof(int)));
  must(cudaMallocHost(&result, sizeof(int)));
  cudaStream_t trunk, branch;
  cudaEvent_t fork, join;
  must(cudaStreamCreate(&trunk));
  must(cudaStreamCreate(&branch));
  must(cudaEventCreate(&fork));
  must(cudaEventCreate(&join));

  cudaGraph_t graph;
  must(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal));
  must(cudaMemsetAsync(total, 0, sizeof(int), trunk));
  must(cudaEventRecord(fork, trunk));
  must(cudaStreamWaitEvent(branch, fork));
  add<<<1, N, 0, trunk>>>(a, 2);
  add<<<1, N, 0, branch>>>(b, 3);
  must(cudaEventRecord(join, branch));
  must(cudaStreamWaitEvent(trunk, join));
  dot<<<1, N, 0, trunk>>>(a, b, total);
  must(cudaMemcpyAsync(result, total, sizeof(int), cudaMemcpyDeviceToHost, trunk));
  must(cudaStreamEndCapture(trunk, &graph));
  finish();
  expect("capture runs nothing", a[0], 0);

  cudaGraphExec_t runnable;
  must(cudaGraphInstantiate(&runnable, graph));
  must(cudaGraphDestroy(graph));
  for (int run = 1; run <= 3; ++run) {
    must(cudaGraphLaunch(runnable, trunk));
    must(cudaStreamSynchronize(trunk));
    expect("dot", *result, N * 6 * run * run);
  }
  must(cudaGraphExecDestroy(runnable));
}
