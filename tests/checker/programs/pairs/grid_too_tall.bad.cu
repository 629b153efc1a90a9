// Sums each row of a tall, narrow table, one block to a row.
#include <cstdio>
#include <vector>

constexpr int ROWS = 66000, COLS = 2;

__global__ void row_sums(const int* table, int* sums) {
  const int row = blockIdx.y;
  atomicAdd(&sums[row], table[row * COLS + threadIdx.x]);
}

int main() {
  std::vector<int> table(ROWS * COLS, 21);
  int *d_table, *d_sums, got = 0;
  cudaMalloc(&d_table, table.size() * sizeof(int));
  cudaMalloc(&d_sums, ROWS * sizeof(int));
  cudaMemcpy(d_table, table.data(), table.size() * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(d_sums, 0, ROWS * sizeof(int));
  row_sums<<<dim3(1, ROWS), COLS>>>(d_table, d_sums);  // FAULT: unchecked-launch
  cudaMemcpy(&got, d_sums + ROWS - 1, sizeof got, cudaMemcpyDeviceToHost);
  std::printf("got %d want 42\n", got);
}
