// One computation with five ways of fetching its tiles: each thread sums the mirror of its place in every
// tile.
#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/ptx>

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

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

constexpr int TILE = 128, TILES = 5;

__global__ void primitives(const int* in, int* out) {
  __shared__ __align__(16) int tile[2][TILE];
  const int t = threadIdx.x;
  int sum = 0;
  for (int k = -1; k < TILES; ++k) {
    if (k + 1 < TILES && t < TILE / 4)
      __pipeline_memcpy_async(&tile[(k + 1) % 2][4 * t], in + (k + 1) * TILE + 4 * t, 16);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    if (k >= 0) sum += tile[k % 2][TILE - 1 - t];
    __syncthreads();
  }
  out[t] = sum;
}

__global__ void thread_pipeline(const int* in, int* out) {
  __shared__ int tile[TILES][TILE];
  const int t = threadIdx.x;
  auto pipe = cuda::make_pipeline();
  for (int k = 0; k < TILES; ++k) {
    pipe.producer_acquire();
    cuda::memcpy_async(&tile[k][t], in + k * TILE + TILE - 1 - t, sizeof(int), pipe);
    pipe.producer_commit();
  }
  int sum = 0;
  for (int k = 0; k < TILES; ++k) {
    pipe.consumer_wait();
    sum += tile[k][t];
    pipe.consumer_release();
  }
  out[t] = sum;
}

__global__ void block_pipeline(const int* in, int* out) {
  __shared__ int tile[2][TILE];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cg::this_thread_block();
  auto pipe = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int k = 0, fetched = 0; k < TILES; ++k) {
    for (; fetched < TILES && fetched < k + 2; ++fetched) {
      pipe.producer_acquire();
      cuda::memcpy_async(block, tile[fetched % 2], in + fetched * TILE, sizeof tile[0], pipe);
      pipe.producer_commit();
    }
    pipe.consumer_wait();
    sum += tile[k % 2][TILE - 1 - threadIdx.x];
    pipe.consumer_release();
  }
  out[threadIdx.x] = sum;
}

__global__ void split_barrier(const int* in, int* out) {
  __shared__ int tile[TILE];
  __shared__ Barrier barrier;
  const int t = threadIdx.x;
  if (t == 0) init(&barrier, TILE);
  __syncthreads();
  int sum = 0, next = in[t];
  for (int k = 0; k < TILES; ++k) {
    tile[t] = next;
    Barrier::arrival_token token = barrier.arrive();
    if (k + 1 < TILES) next = in[(k + 1) * TILE + t];
    barrier.wait(std::move(token));
    sum += tile[TILE - 1 - t];
    barrier.arrive_and_wait();
  }
  out[t] = sum;
}

__global__ void bulk(const int* in, int* out) {
  namespace ptx = cuda::ptx;
  __shared__ __align__(16) int tile[TILE], sums[TILE];
  __shared__ Barrier barrier;
  const int t = threadIdx.x;
  if (t == 0) {
    init(&barrier, TILE);
    ptx::fence_proxy_async(ptx::space_shared);
  }
  __syncthreads();
  int sum = 0;
  for (int k = 0; k < TILES; ++k) {
    if (t == 0) cuda::memcpy_async(tile, in + k * TILE, cuda::aligned_size_t<16>(sizeof tile), barrier);
    barrier.arrive_and_wait();
    sum += tile[TILE - 1 - t];
    __syncthreads();
  }
  sums[t] = sum;
  ptx::fence_proxy_async(ptx::space_shared);
  __syncthreads();
  if (t == 0) {
    ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, out, sums, sizeof sums);
    ptx::cp_async_bulk_commit_group();
    ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
  }
}

static void test(const char* name, void (*kernel)(const int*, int*)) {
  int *in = managed<int>(TILE * TILES), *out = managed<int>(TILE), want[TILE] = {}, right = 0;
  for (int i = 0; i < TILE * TILES; ++i) want[TILE - 1 - i % TILE] += in[i] = i * i % 1013;
  kernel<<<1, TILE>>>(in, out);
  finish();
  for (int t = 0; t < TILE; ++t) right += out[t] == want[t];
  expect(name, right, TILE);
}

int main() {
  test("primitives", primitives);
  test("thread pipeline", thread_pipeline);
  test("block pipeline", block_pipeline);
  test("split barrier", split_barrier);
  test("bulk", bulk);
}
