// Column sums in one launch: every block writes a row, and the last block to finish adds the rows.
#include <cstdio>

constexpr int BLOCKS = 6, WIDTH = 64;
__device__ unsigned finished = 0;

__device__ void fence() { __threadfence(); }

__global__ void column_sums(int* rows, int* sums) {
  __shared__ bool last;
  const int c = threadIdx.x;
  rows[blockIdx.x * WIDTH + c] = (blockIdx.x + 1) * c;
  __syncthreads();
  if (c == 0) {
    fence();  // covers the whole block's writes, which the barrier ordered before it
    last = atomicInc(&finished, BLOCKS - 1) == BLOCKS - 1;
    fence();
  }
  __syncthreads();
  if (!last) return;
  int sum = 0;
  for (int b = 0; b < BLOCKS; ++b) sum += rows[b * WIDTH + c];
  sums[c] = sum;
}

int main() {
  int *rows, *sums, got = 0;
  cudaMalloc(&rows, BLOCKS * WIDTH * sizeof(int));
  cudaMalloc(&sums, WIDTH * sizeof(int));
  cudaMemset(rows, 0, BLOCKS * WIDTH * sizeof(int));
  for (int run = 0; run < 2; ++run) column_sums<<<BLOCKS, WIDTH>>>(rows, sums);
  cudaMemcpy(&got, sums + WIDTH - 1, sizeof got, cudaMemcpyDeviceToHost);
  std::printf("got %d want %d\n", got, 21 * (WIDTH - 1));
}
