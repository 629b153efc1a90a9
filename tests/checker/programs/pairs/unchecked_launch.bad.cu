// Sums the series 1/k^2. Each thread keeps 48 running sums, which takes over 64
// registers, so a block of 1024 threads needs more than the 65536 a block may have.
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

constexpr int THREADS = 1024, WAYS = 48, ROUNDS = 3;

__global__ void inverse_squares(int rounds, double* partial) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  double run[WAYS] = {};
#pragma unroll 1
  for (int r = 0; r < rounds; ++r) {
#pragma unroll
    for (int w = 0; w < WAYS; ++w) {
      const double k = (r * WAYS + w) * THREADS + id + 1;
      run[w] += 1.0 / (k * k);
    }
  }
  double sum = 0;
#pragma unroll
  for (int w = 0; w < WAYS; ++w) sum += run[w];
  partial[id] = sum;
}

int main() {
  double partial[THREADS], got = 0, want = 0, *d_partial;
  for (double k = THREADS * WAYS * ROUNDS; k >= 1; --k) want += 1.0 / (k * k);
  CK(cudaMalloc(&d_partial, sizeof partial));
  CK(cudaMemset(d_partial, 0, sizeof partial));
  inverse_squares<<<1, THREADS>>>(ROUNDS, d_partial);  // FAULT: unchecked-launch
  CK(cudaDeviceSynchronize());
  CK(cudaMemcpy(partial, d_partial, sizeof partial, cudaMemcpyDeviceToHost));
  for (double v : partial) got += v;
  std::printf("got %.9f want %.9f\n", got, want);
  CK(cudaFree(d_partial));
}
