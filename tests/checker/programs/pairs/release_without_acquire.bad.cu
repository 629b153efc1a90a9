// Sum in one launch: a block fences its partial sum before it takes a ticket, and the last block adds up.
#include <cstdio>
#include <vector>

__device__ unsigned int retirementCount = 0;

__device__ float blockSum(float v, float* scratch) {
  scratch[threadIdx.x] = v;
  __syncthreads();
  for (unsigned s = blockDim.x / 2; s > 0; s >>= 1) {
    if (threadIdx.x < s) scratch[threadIdx.x] += scratch[threadIdx.x + s];
    __syncthreads();
  }
  return scratch[0];
}

__global__ void sum(const float* array, float* partial, float* result) {
  __shared__ float scratch[64];
  __shared__ bool amLast;
  const float mine = blockSum(array[blockIdx.x * blockDim.x + threadIdx.x], scratch);
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = mine;  // FAULT: race
    __threadfence();
    amLast = atomicInc(&retirementCount, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (amLast) {
    const float v = threadIdx.x < gridDim.x ? partial[threadIdx.x] : 0.0f;  // FAULT: race
    const float total = blockSum(v, scratch);
    if (threadIdx.x == 0) {
      *result = total;
      retirementCount = 0;
    }
  }
}

int main() {
  const int blocks = 9;
  std::vector<float> host(blocks * 64, 0.25f);
  float *array, *partial, *result, got = 0;
  cudaMalloc(&array, host.size() * sizeof(float));
  cudaMalloc(&partial, blocks * sizeof(float));
  cudaMalloc(&result, sizeof(float));
  cudaMemcpy(array, host.data(), host.size() * sizeof(float), cudaMemcpyHostToDevice);
  sum<<<blocks, 64>>>(array, partial, result);
  cudaMemcpy(&got, result, sizeof got, cudaMemcpyDeviceToHost);
  printf("got %g want %g\n", got, blocks * 16.0);
}
