// Counts the points of a lattice that lie in a circle: first in each block, then over the grid.
#include <cstdio>

__device__ int inside_total;

__global__ void count_inside(int radius) {
  __shared__ int inside;
  if (threadIdx.x == 0) inside = 0;
  __syncthreads();
  const int x = threadIdx.x, y = blockIdx.x;
  if (x * x + y * y < radius * radius) atomicAdd_block(&inside, 1);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd_block(&inside_total, inside);  // FAULT: race
}

int main() {
  const int radius = 40;
  int want = 0, got = 0;
  for (int i = 0; i < radius * radius; ++i) {
    const int x = i % radius, y = i / radius;
    want += x * x + y * y < radius * radius;
  }
  count_inside<<<radius, radius>>>(radius);
  cudaMemcpyFromSymbol(&got, inside_total, sizeof got);
  std::printf("got %d want %d\n", got, want);
}
