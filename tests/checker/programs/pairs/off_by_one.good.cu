// Counts the places where a sorted list of keys changes.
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

__global__ void count_changes(const int* __restrict__ keys, int n, int* changes) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  bool differs = false;
  if (i + 1 < n) differs = keys[i] != keys[i + 1];
  const int in_block = __syncthreads_count(differs);
  if (threadIdx.x == 0) atomicAdd(changes, in_block);
}

int main() {
  constexpr int n = 1000;
  int keys[n], got = 0, *d_keys, *d_changes;
  for (int i = 0; i < n; ++i) keys[i] = i / 7;
  CHECK(cudaMalloc(&d_keys, sizeof keys));
  CHECK(cudaMalloc(&d_changes, sizeof got));
  CHECK(cudaMemcpy(d_keys, keys, sizeof keys, cudaMemcpyHostToDevice));
  CHECK(cudaMemset(d_changes, 0, sizeof got));
  count_changes<<<(n + 255) / 256, 256>>>(d_keys, n, d_changes);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(&got, d_changes, sizeof got, cudaMemcpyDeviceToHost));
  std::printf("got %d want %d\n", got, keys[n - 1]);
}
