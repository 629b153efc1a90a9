// Mean and variance of a row, by two calls of one block-wide sum that returns its result to every thread.
#include <cstdio>

__device__ float block_sum(float v) {
  __shared__ float partial[32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (int m = 16; m > 0; m >>= 1) v += __shfl_xor_sync(0xffffffff, v, m);
  if (lane == 0) partial[warp] = v;  // FAULT: race
  __syncthreads();
  v = lane < blockDim.x / 32 ? partial[lane] : 0.f;  // FAULT: race
  for (int m = 16; m > 0; m >>= 1) v += __shfl_xor_sync(0xffffffff, v, m);
  return v;
}

__global__ void variance(const float* x, float* out) {
  const float v = x[threadIdx.x];
  const float mean = block_sum(v) / blockDim.x;
  const float spread = block_sum((v - mean) * (v - mean)) / blockDim.x;
  if (threadIdx.x == 0) *out = spread;
}

int main() {
  float x[256], got = 0, *d_x, *d_out;
  for (int i = 0; i < 256; ++i) x[i] = i % 4;
  cudaMalloc(&d_x, sizeof x);
  cudaMalloc(&d_out, sizeof got);
  cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
  variance<<<1, 256>>>(d_x, d_out);
  cudaMemcpy(&got, d_out, sizeof got, cudaMemcpyDeviceToHost);
  printf("got %f want %f\n", got, 1.25);
}
