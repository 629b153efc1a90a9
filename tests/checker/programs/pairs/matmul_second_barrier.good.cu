// Tiled matrix product; the two tiles are filled again on every round.
#include <cstdio>

#define TILE 16

__global__ void MatMul(const float* A, const float* B, float* C, int n) {
  __shared__ float As[TILE][TILE];
  __shared__ float Bs[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
  float value = 0;
  for (int m = 0; m < n / TILE; ++m) {
    As[ty][tx] = A[row * n + m * TILE + tx];
    Bs[ty][tx] = B[(m * TILE + ty) * n + col];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < TILE; ++k) value += As[ty][k] * Bs[k][tx];
    __syncthreads();
  }
  C[row * n + col] = value;
}

int main() {
  const int n = 48;
  float *A, *B, *C;
  cudaMallocManaged(&A, n * n * sizeof(float));
  cudaMallocManaged(&B, n * n * sizeof(float));
  cudaMallocManaged(&C, n * n * sizeof(float));
  for (int i = 0; i < n * n; ++i) A[i] = i % 5, B[i] = i % 7;
  MatMul<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(A, B, C, n);
  cudaDeviceSynchronize();
  int right = 0;
  for (int i = 0; i < n * n; ++i) {
    float want = 0;
    for (int k = 0; k < n; ++k) want += A[i / n * n + k] * B[k * n + i % n];
    right += C[i] == want;
  }
  printf("got %d want %d\n", right, n * n);
}
