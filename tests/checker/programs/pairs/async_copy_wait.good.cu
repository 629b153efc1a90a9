// Sums mirrored products of tiles that are fetched by asynchronous copies.
#include <cuda_pipeline.h>

#include <cstdio>

constexpr int TILE = 64, TILES = 4;

__global__ void mirrored(const int* x, int* out) {
  __shared__ int tile[TILE];
  const int t = threadIdx.x;
  int sum = 0;
  for (int k = 0; k < TILES; ++k) {
    __pipeline_memcpy_async(&tile[t], &x[k * TILE + t], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    sum += t * tile[TILE - 1 - t];
    __syncthreads();
  }
  out[t] = sum;
}

int main() {
  int x[TILE * TILES], out[TILE], want = 0, got = 0, *d_x, *d_out;
  for (int i = 0; i < TILE * TILES; ++i) want += (TILE - 1 - i % TILE) * (x[i] = i % 19);
  cudaMalloc(&d_x, sizeof x);
  cudaMalloc(&d_out, sizeof out);
  cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
  mirrored<<<1, TILE>>>(d_x, d_out);
  cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
  for (int v : out) got += v;
  std::printf("got %d want %d\n", got, want);
}
