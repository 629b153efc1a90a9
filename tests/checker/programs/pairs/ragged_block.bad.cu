// Sums 100 numbers with a block of 100 threads, whose last warp has four lanes.
#include <cstdio>

__global__ void total(const int* x, int* out) {
  const int lane = threadIdx.x & 31;
  const int lanes = min(32, int(blockDim.x - (threadIdx.x & ~31)));
  const unsigned mask = lanes == 32 ? ~0u : (1u << lanes) - 1;
  int v = x[threadIdx.x];
  for (int delta = 16; delta >= 1; delta /= 2) {
    const int other = __shfl_down_sync(mask, v, delta);  // FAULT: shuffle-source
    v += other;
  }
  if (lane == 0) atomicAdd(out, v);
}

int main() {
  int x[100], got = 0, *d_x, *d_out;
  for (int i = 0; i < 100; ++i) x[i] = i + 1;
  cudaMalloc(&d_x, sizeof x);
  cudaMalloc(&d_out, sizeof got);
  cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
  cudaMemset(d_out, 0, sizeof got);
  total<<<1, 100>>>(d_x, d_out);
  cudaMemcpy(&got, d_out, sizeof got, cudaMemcpyDeviceToHost);
  std::printf("got %d want 5050\n", got);
}
