// Scales a vector so that its largest item is 1000.
#include <stdio.h>

#define SIZE 128

__global__ void normalise(int* v) {
  __shared__ int best[SIZE];
  int t = threadIdx.x;
  best[t] = v[t];
  __syncthreads();
  for (int half = SIZE / 2; half >= 1; half = half / 2) {
    if (t < half) {
      if (best[t + half] > best[t]) best[t] = best[t + half];
      __syncthreads();  // FAULT: divergent-barrier
    }
  }
  __syncthreads();  // FAULT: divergent-barrier
  v[t] = v[t] * 1000 / best[0];
}

int main() {
  int v[SIZE], *d_v;
  for (int i = 0; i < SIZE; i++) v[i] = i * 5 % SIZE + 1;
  cudaMalloc((void**)&d_v, sizeof(v));
  cudaMemcpy(d_v, v, sizeof(v), cudaMemcpyHostToDevice);
  normalise<<<1, SIZE>>>(d_v);
  cudaMemcpy(v, d_v, sizeof(v), cudaMemcpyDeviceToHost);
  printf("got %d want %d\n", v[3], 16 * 1000 / SIZE);
  return 0;
}
