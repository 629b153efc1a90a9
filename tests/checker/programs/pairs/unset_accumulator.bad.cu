// Row sums, a thread to a row.
#include <cstdio>

constexpr int ROWS = 48, COLUMNS = 10;

__global__ void row_sums(const float* table, int columns, float* sums) {
  float sum;
  for (int k = 0; k < columns; ++k) {
    sum += table[threadIdx.x * columns + k];  // FAULT: uninitialized-read
  }
  sums[threadIdx.x] = sum;
}

int main() {
  float *table, *sums;
  cudaMallocManaged(&table, ROWS * COLUMNS * sizeof(float));
  cudaMallocManaged(&sums, ROWS * sizeof(float));
  for (int i = 0; i < ROWS * COLUMNS; ++i) table[i] = i % COLUMNS;
  row_sums<<<1, ROWS>>>(table, COLUMNS, sums);
  if (cudaDeviceSynchronize() != cudaSuccess) return 2;
  std::printf("got %g want 45\n", sums[ROWS - 1]);
}
