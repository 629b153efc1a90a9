// One stream fills an array and another sums it.
#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                     \
  do {                                                                  \
    const cudaError_t status = (call);                                  \
    if (status != cudaSuccess) {                                        \
      std::printf("line %d: %s\n", __LINE__, cudaGetErrorName(status)); \
      std::exit(2);                                                     \
    }                                                                   \
  } while (0)

__global__ void fill(int* x) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = i;  // FAULT: race
}

__global__ void add_up(const int* x, int* total) {
  const int v = x[blockIdx.x * blockDim.x + threadIdx.x];  // FAULT: race
  atomicAdd(total, v);
}

int main() {
  const int n = 512;
  int *x, *total, got = 0;
  cudaStream_t producer, consumer;
  CHECK(cudaStreamCreate(&producer));
  CHECK(cudaStreamCreate(&consumer));
  CHECK(cudaMalloc(&x, n * sizeof(int)));
  CHECK(cudaMalloc(&total, sizeof(int)));
  CHECK(cudaMemset(x, 0, n * sizeof(int)));
  CHECK(cudaMemset(total, 0, sizeof(int)));
  fill<<<n / 128, 128, 0, producer>>>(x);
  add_up<<<n / 128, 128, 0, consumer>>>(x, total);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(&got, total, sizeof got, cudaMemcpyDeviceToHost));
  std::printf("got %d want %d\n", got, n * (n - 1) / 2);
}
