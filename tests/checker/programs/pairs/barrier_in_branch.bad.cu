// Turns each item into its share of its block's total. The last block is half empty.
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

constexpr int BLOCK = 128, N = 192;

__global__ void per_mille(int* x, int n) {
  __shared__ int cell[BLOCK];
  const int t = threadIdx.x, i = blockIdx.x * BLOCK + t;
  cell[t] = i < n ? x[i] : 0;
  __syncthreads();
  if (i < n) {
    for (int half = BLOCK / 2; half > 0; half /= 2) {
      if (t < half) cell[t] += cell[t + half];
      __syncthreads();  // FAULT: divergent-barrier
    }
  }
  __syncthreads();
  if (i < n) x[i] = 1000 * x[i] / cell[0];
}

int main() {
  int x[N], total[2] = {}, want = 0, got = 0, *d_x;
  for (int i = 0; i < N; ++i) total[i / BLOCK] += x[i] = i % 10 + 1;
  for (int i = 0; i < N; ++i) want += 1000 * x[i] / total[i / BLOCK];
  CK(cudaMalloc(&d_x, sizeof x));
  CK(cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice));
  per_mille<<<(N + BLOCK - 1) / BLOCK, BLOCK>>>(d_x, N);
  CK(cudaGetLastError());
  CK(cudaMemcpy(x, d_x, sizeof x, cudaMemcpyDeviceToHost));
  for (int v : x) got += v;
  std::printf("got %d want %d\n", got, want);
  CK(cudaFree(d_x));
}
