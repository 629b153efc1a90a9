// A billion terms of Leibniz's series for pi, in blocks of 1024 threads. The kernel takes between 33 and 64
// registers, so its launch, which nothing checks, works with 65,536 registers a block and fails with 32,768.
#include <cstdio>
#include <vector>

constexpr int BLOCKS = 64, THREADS = 1024, WAYS = 12;
constexpr long long TERMS = 1000000000;

__global__ void leibniz(long long terms, double* partial) {
  const long long id = blockIdx.x * blockDim.x + threadIdx.x, all = gridDim.x * blockDim.x;
  double run[WAYS] = {};
#pragma unroll 1
  for (long long first = id; first < terms; first += all * WAYS) {
#pragma unroll
    for (int w = 0; w < WAYS; ++w) {
      const long long k = first + w * all;
      if (k < terms) run[w] += (k % 2 ? -4.0 : 4.0) / (2 * k + 1);
    }
  }
  double sum = 0;
#pragma unroll
  for (int w = 0; w < WAYS; ++w) sum += run[w];
  partial[id] = sum;
}

int main() {
  std::vector<double> partial(BLOCKS * THREADS);
  const size_t bytes = partial.size() * sizeof(double);
  double *d_partial, pi = 0;
  cudaMalloc(&d_partial, bytes);
  cudaMemset(d_partial, 0, bytes);
  leibniz<<<BLOCKS, THREADS>>>(TERMS, d_partial);  // FAULT: unchecked-launch
  cudaMemcpy(partial.data(), d_partial, bytes, cudaMemcpyDeviceToHost);
  for (double v : partial) pi += v;
  std::printf("got %.7f want 3.1415927\n", pi);
  cudaFree(d_partial);
}
