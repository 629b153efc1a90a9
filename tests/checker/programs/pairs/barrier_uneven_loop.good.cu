// Sums the products of neighbours, a tile at a time. The last tile is partly filled.
#include <cstdio>

constexpr int BLOCK = 64, N = 150;

__global__ void pair_products(const int* x, int* out) {
  __shared__ int tile[BLOCK];
  const int t = threadIdx.x;
  int sum = 0;
  for (int base = 0; base < N; base += BLOCK) {
    tile[t] = base + t < N ? x[base + t] : 0;
    __syncthreads();
    sum += tile[t] * tile[t ^ 1];
    __syncthreads();
  }
  __shared__ int sums[BLOCK];
  sums[t] = sum;
  __syncthreads();
  if (t == 0) {
    for (int k = 1; k < BLOCK; ++k) sum += sums[k];
    *out = sum;
  }
}

int main() {
  int *x, *out, want = 0;
  cudaMallocManaged(&x, N * sizeof(int));
  cudaMallocManaged(&out, sizeof(int));
  for (int i = 0; i < N; ++i) x[i] = i % 13;
  for (int i = 0; i < N; ++i) want += x[i] * x[i ^ 1];
  pair_products<<<1, BLOCK>>>(x, out);
  cudaDeviceSynchronize();
  std::printf("got %d want %d\n", *out, want);
}
