// Rotates 64 KB through shared memory: more than a kernel may use unless it asks.
#include <cstdio>
#include <numeric>
#include <vector>

__global__ void rotate(double* x, int n) {
  extern __shared__ double copy[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) copy[i] = x[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) x[i] = copy[(i + 100) % n];
}

int main() {
  std::vector<double> x(8192);
  std::iota(x.begin(), x.end(), 0.0);
  const size_t bytes = x.size() * sizeof(double);
  double* d_x;
  cudaMalloc(&d_x, bytes);
  cudaMemcpy(d_x, x.data(), bytes, cudaMemcpyHostToDevice);
  cudaFuncSetAttribute(rotate, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  rotate<<<1, 256, bytes>>>(d_x, x.size());
  if (cudaDeviceSynchronize() != cudaSuccess) return 2;
  cudaMemcpy(x.data(), d_x, bytes, cudaMemcpyDeviceToHost);
  std::printf("got %g want 100\n", x[0]);
}
