// Chained scan of block totals, handed from tile to tile through cuda::atomic_ref.
#include <cstdio>
#include <cuda/atomic>

struct Descriptor {
  int ready;
  long long total;
};

using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;

__global__ void offsets(const int* counts, long long* start, Descriptor* tiles, int* ticket) {
  __shared__ int tile, local[64];
  __shared__ long long base;
  if (threadIdx.x == 0) tile = Flag(*ticket).fetch_add(1, cuda::memory_order_relaxed);
  __syncthreads();
  const int i = tile * 64 + threadIdx.x;
  local[threadIdx.x] = counts[i];
  __syncthreads();
  int before = 0;
  for (unsigned k = 0; k < threadIdx.x; ++k) before += local[k];
  if (threadIdx.x == 63) {
    long long carry = 0;
    if (tile > 0) {
      Flag previous(tiles[tile - 1].ready);
      while (!previous.load(cuda::memory_order_relaxed)) __nanosleep(20);
      carry = tiles[tile - 1].total;  // FAULT: race
    }
    tiles[tile].total = carry + before + local[63];  // FAULT: race
    Flag(tiles[tile].ready).store(1, cuda::memory_order_relaxed);
    base = carry;
  }
  __syncthreads();
  start[i] = base + before;
}

int main() {
  constexpr int tiles = 10, n = tiles * 64;
  int *counts, *ticket;
  long long *start, running = 0, want = 0, got = 0;
  Descriptor* descriptors;
  cudaMallocManaged(&counts, n * sizeof *counts);
  cudaMallocManaged(&start, n * sizeof *start);
  cudaMalloc(&ticket, sizeof *ticket);
  cudaMalloc(&descriptors, tiles * sizeof *descriptors);
  cudaMemset(ticket, 0, sizeof *ticket);
  cudaMemset(descriptors, 0, tiles * sizeof *descriptors);
  for (int i = 0; i < n; ++i) {
    want += running;
    running += counts[i] = i % 17;
  }
  offsets<<<tiles, 64>>>(counts, start, descriptors, ticket);
  if (cudaDeviceSynchronize() != cudaSuccess) return 2;
  for (int i = 0; i < n; ++i) got += start[i];
  std::printf("got %lld want %lld\n", got, want);
}
