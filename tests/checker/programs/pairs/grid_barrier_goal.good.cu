// Three rounds of passing values round a ring of four blocks, with a home-made barrier for the grid.
#include <cstdio>

__device__ int arrived;

__device__ void grid_barrier(int goal) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(&arrived, 1);
    while (atomicAdd(&arrived, 0) < goal) continue;
    __threadfence();
  }
  __syncthreads();
}

__global__ void ring(int* a, int* b) {
  const int n = gridDim.x * blockDim.x, i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int round = 1; round <= 3; ++round) {
    b[i] = a[(i + blockDim.x) % n] + 1;
    grid_barrier(round * gridDim.x);
    int* const old = a;
    a = b;
    b = old;
  }
}

int main() {
  int *a, *b;
  cudaMallocManaged(&a, 256 * sizeof(int));
  cudaMallocManaged(&b, 256 * sizeof(int));
  for (int i = 0; i < 256; ++i) a[i] = i;
  void* arguments[] = {&a, &b};
  if (cudaLaunchCooperativeKernel((void*)ring, 4, 64, arguments) != cudaSuccess) return 2;
  cudaDeviceSynchronize();
  std::printf("got %d want %d\n", b[0], 192 + 3);
}
