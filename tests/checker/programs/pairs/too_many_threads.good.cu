// Adds two 64 x 64 matrices, one thread to an item.
#include <stdio.h>

#define N 64

__global__ void MatAdd(const float* A, const float* B, float* C) {
  int i = (blockIdx.y * blockDim.y + threadIdx.y) * N + blockIdx.x * blockDim.x + threadIdx.x;
  C[i] = A[i] + B[i];
}

float A[N * N], C[N * N];

int main() {
  float *dA, *dC;
  for (int i = 0; i < N * N; i++) A[i] = i;
  cudaMalloc(&dA, sizeof(A));
  cudaMalloc(&dC, sizeof(C));
  cudaMemcpy(dA, A, sizeof(A), cudaMemcpyHostToDevice);
  cudaMemset(dC, 0, sizeof(C));
  dim3 threadsPerBlock(32, 32);
  dim3 numBlocks(N / threadsPerBlock.x, N / threadsPerBlock.y);
  MatAdd<<<numBlocks, threadsPerBlock>>>(dA, dA, dC);
  cudaMemcpy(C, dC, sizeof(C), cudaMemcpyDeviceToHost);
  printf("got %.0f want %d\n", C[N * N - 1], 2 * (N * N - 1));
}
