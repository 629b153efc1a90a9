// Single-pass sum: each block posts its subtotal and draws a ticket; the holder of
// the last ticket adds up the subtotals.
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

constexpr int BLOCKS = 8, BLOCK = 64, N = BLOCKS * BLOCK;
__device__ unsigned tickets = 0;

__global__ void one_pass_sum(const int* x, int* subtotal, int* total) {
  __shared__ int cell[BLOCK];
  const int t = threadIdx.x;
  cell[t] = x[blockIdx.x * BLOCK + t];
  __syncthreads();
  for (int half = BLOCK / 2; half > 0; half /= 2) {
    if (t < half) cell[t] += cell[t + half];
    __syncthreads();
  }
  if (t != 0) return;
  subtotal[blockIdx.x] = cell[0];  // FAULT: race
  if (atomicAdd(&tickets, 1u) != BLOCKS - 1) return;
  int sum = 0;
  for (int b = 0; b < BLOCKS; ++b) sum += subtotal[b];  // FAULT: race
  *total = sum;
}

int main() {
  int x[N], want = 0, got = 0, *d_x, *d_subtotal, *d_total;
  for (int i = 0; i < N; ++i) want += x[i] = i % 13;
  CK(cudaMalloc(&d_x, sizeof x));
  CK(cudaMalloc(&d_subtotal, BLOCKS * sizeof(int)));
  CK(cudaMalloc(&d_total, sizeof got));
  CK(cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice));
  CK(cudaMemset(d_subtotal, 0, BLOCKS * sizeof(int)));
  one_pass_sum<<<BLOCKS, BLOCK>>>(d_x, d_subtotal, d_total);
  CK(cudaGetLastError());
  CK(cudaMemcpy(&got, d_total, sizeof got, cudaMemcpyDeviceToHost));
  std::printf("got %d want %d\n", got, want);
  CK(cudaFree(d_x));
  CK(cudaFree(d_subtotal));
  CK(cudaFree(d_total));
}
