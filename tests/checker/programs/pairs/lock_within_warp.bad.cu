// Count and total of each of four groups, under locks in shared memory that a warp's lanes contend for.
#include <cstdio>

struct Group {
  int lock, count, total;
};

__global__ void tally(int* result) {
  __shared__ Group groups[4];
  if (threadIdx.x < 4) groups[threadIdx.x] = Group{0, 0, 0};
  __syncthreads();
  Group& g = groups[threadIdx.x * 7 % 4];
  bool done = false;
  while (!done) {
    if (atomicCAS(&g.lock, 0, 1) == 0) {
      __threadfence_block();
      g.total += threadIdx.x;
      __threadfence_block();
      atomicExch(&g.lock, 0);
      done = true;
    }
  }
  g.count++;  // FAULT: race
  __syncthreads();
  if (threadIdx.x < 4) result[threadIdx.x] = groups[threadIdx.x].count * 10000 + groups[threadIdx.x].total;
}

int main() {
  int* result;
  cudaMallocManaged(&result, 4 * sizeof(int));
  tally<<<1, 96>>>(result);
  cudaDeviceSynchronize();
  printf("got %d want %d\n", result[0] + result[1] + result[2] + result[3], 96 * 10000 + 95 * 96 / 2);
}
