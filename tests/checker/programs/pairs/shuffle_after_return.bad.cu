// The smallest of n doubles, where n is not a multiple of 32.
#include <algorithm>
#include <cmath>
#include <cstdio>

#define FULL_MASK 0xffffffff

__device__ __forceinline__ double warp_min(double v) {
#pragma unroll
  for (int i = 1; i < 32; i *= 2) v = fmin(v, __shfl_xor_sync(FULL_MASK, v, i));  // FAULT: shuffle-source
  return v;
}

__global__ void minima(const double* x, int n, double* per_warp) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const double least = warp_min(x[i]);
  if (i % 32 == 0) per_warp[i / 32] = least;
}

int main() {
  const int n = 117;
  double x[n], least[4], *d_x, *d_least;
  for (int i = 0; i < n; ++i) x[i] = 500.5 - i;
  cudaMalloc(&d_x, sizeof x);
  cudaMalloc(&d_least, sizeof least);
  cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
  minima<<<2, 64>>>(d_x, n, d_least);
  cudaMemcpy(least, d_least, sizeof least, cudaMemcpyDeviceToHost);
  printf("got %g want %g\n", *std::min_element(least, least + 4), x[n - 1]);
}
