// A scan over a whole grid in one cooperative launch, with each block's tile fetched by cg::memcpy_async.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace cg = cooperative_groups;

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

constexpr int BLOCKS = 6, BLOCK = 96, N = BLOCKS * BLOCK;

__global__ void scan(const int* in, int* a, int* b, int* out) {
  __shared__ __align__(16) int tile[BLOCK];
  const cg::grid_group grid = cg::this_grid();
  const cg::thread_block block = cg::this_thread_block();
  const int i = grid.thread_rank();
  cg::memcpy_async(block, tile, in + blockIdx.x * BLOCK, sizeof tile);
  cg::wait(block);
  a[i] = tile[BLOCK - 1 - threadIdx.x];
  for (int d = 1; d < grid.size(); d *= 2) {
    grid.sync();
    b[i] = a[i] + (i >= d ? a[i - d] : 0);
    int* const old = a;
    a = b;
    b = old;
  }
  out[i] = a[i];
}

int main() {
  int supported = 0, per_processor = 0, *a, *b;
  must(cudaDeviceGetAttribute(&supported, cudaDevAttrCooperativeLaunch, 0));
  must(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_processor, scan, BLOCK, 0));
  expect("can launch", supported && per_processor >= BLOCKS, 1);
  int *in = managed<int>(N), *out = managed<int>(N);
  must(cudaMalloc(&a, N * sizeof(int)));
  must(cudaMalloc(&b, N * sizeof(int)));
  void* arguments[] = {&in, &a, &b, &out};
  for (int run = 0; run < 2; ++run) {
    for (int i = 0; i < N; ++i) in[i] = i % 23 + run;
    must(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(scan), BLOCKS, BLOCK, arguments));
    finish();
    int right = 0;
    for (int i = 0, sum = 0; i < N; ++i)
      right += out[i] == (sum += in[i / BLOCK * BLOCK + BLOCK - 1 - i % BLOCK]);
    expect("prefixes", right, N);
  }
}
