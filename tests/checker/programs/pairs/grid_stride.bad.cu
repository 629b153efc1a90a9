// y += a x by a grid-stride loop, in managed memory.
#include <cstdio>

__global__ void saxpy(int n, float a, const float* __restrict__ x, float* __restrict__ y) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = blockDim.x;
  for (int i = index; i < n; i += stride) {
    y[i] = a * x[i] + y[i];  // FAULT: race
  }
}

int main() {
  int N = 3000;
  float *x, *y;
  cudaMallocManaged(&x, N * sizeof(float));
  cudaMallocManaged(&y, N * sizeof(float));
  for (int i = 0; i < N; i++) {
    x[i] = 1.0f;
    y[i] = 2.0f;
  }
  saxpy<<<4, 128>>>(N, 3.0f, x, y);
  cudaDeviceSynchronize();
  float sum = 0.0f;
  for (int i = 0; i < N; i++) sum += y[i];
  printf("got %.1f want %.1f\n", sum, 5.0f * N);
  cudaFree(x);
  cudaFree(y);
}
