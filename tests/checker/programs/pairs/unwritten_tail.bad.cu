// Maximum of 200 temperatures, all below zero, by a tree over 256 shared cells.
#include <climits>
#include <cstdio>
#include <cstdlib>
#define CK(call)                                                   \
  do {                                                             \
    cudaError_t e = (call);                                        \
    if (e != cudaSuccess) {                                        \
      std::printf("line %d: %s\n", __LINE__, cudaGetErrorName(e)); \
      std::exit(2);                                                \
    }                                                              \
  } while (0)

constexpr int BLOCK = 256, N = 200;

__global__ void warmest(const int* degrees, int n, int* result) {
  __shared__ int cell[BLOCK];
  const int t = threadIdx.x;
  if (t < n) cell[t] = degrees[t];
  __syncthreads();
  for (int half = BLOCK / 2; half > 0; half /= 2) {
    if (t < half) cell[t] = max(cell[t], cell[t + half]);  // FAULT: uninitialized-read
    __syncthreads();
  }
  if (t == 0) *result = cell[0];
}

int main() {
  int degrees[N], want = INT_MIN, got = 0, *d_degrees, *d_result;
  for (int i = 0; i < N; ++i) {
    degrees[i] = -5 - i * 17 % 31;
    if (degrees[i] > want) want = degrees[i];
  }
  CK(cudaMalloc(&d_degrees, sizeof degrees));
  CK(cudaMalloc(&d_result, sizeof got));
  CK(cudaMemcpy(d_degrees, degrees, sizeof degrees, cudaMemcpyHostToDevice));
  warmest<<<1, BLOCK>>>(d_degrees, N, d_result);
  CK(cudaGetLastError());
  CK(cudaMemcpy(&got, d_result, sizeof got, cudaMemcpyDeviceToHost));
  std::printf("got %d want %d\n", got, want);
  CK(cudaFree(d_degrees));
  CK(cudaFree(d_result));
}
