// The harmonic sum of 256 terms, gathered in shared memory.
#include <cstdio>

__global__ void harmonic(double* out) {
  __shared__ double sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  const double term = 1.0 / (threadIdx.x + 1);
  atomicAdd(&sum, term);  // FAULT: order-dependent
  __syncthreads();
  if (threadIdx.x == 0) *out = sum;
}

int main() {
  double *out, want = 0;
  for (int k = 256; k > 0; --k) want += 1.0 / k;
  cudaMallocManaged(&out, sizeof(double));
  harmonic<<<1, 256>>>(out);
  cudaDeviceSynchronize();
  std::printf("got %.10f want %.10f\n", *out, want);
}
