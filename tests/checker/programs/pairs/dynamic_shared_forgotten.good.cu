// Reverses an array through dynamic shared memory.
#include <stdio.h>

__global__ void reverse(int* d, int n) {
  extern __shared__ int s[];
  int t = threadIdx.x;
  s[t] = d[t];
  __syncthreads();
  d[t] = s[n - t - 1];
}

int main(void) {
  const int n = 64;
  int a[n], *d_a, right = 0;
  for (int i = 0; i < n; i++) a[i] = i;
  cudaMalloc(&d_a, n * sizeof(int));
  cudaMemcpy(d_a, a, n * sizeof(int), cudaMemcpyHostToDevice);
  reverse<<<1, n, n * sizeof(int)>>>(d_a, n);
  cudaMemcpy(a, d_a, n * sizeof(int), cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++) right += a[i] == n - i - 1;
  printf("got %d want %d\n", right, n);
}
