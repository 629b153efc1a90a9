// The harmonic sum of 256 terms, gathered in shared memory.
#include <cstdio>

__global__ void harmonic(double* out) {
  __shared__ unsigned long long sum;  // in fixed point, whose addition is associative
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  const double term = 1.0 / (threadIdx.x + 1);
  atomicAdd(&sum, __double2ull_rn(term * 0x1p50));
  __syncthreads();
  if (threadIdx.x == 0) *out = sum * 0x1p-50;
}

int main() {
  double *out, want = 0;
  for (int k = 256; k > 0; --k) want += 1.0 / k;
  cudaMallocManaged(&out, sizeof(double));
  harmonic<<<1, 256>>>(out);
  cudaDeviceSynchronize();
  std::printf("got %.10f want %.10f\n", *out, want);
}
