// Row sums with float4 loads. A row has 130 numbers.
#include <cstdio>
#include <vector>

constexpr int ROWS = 6, COLS = 130;
constexpr int STRIDE = COLS;

__global__ void row_sums(const float* matrix, float* sums) {
  const float* row = matrix + blockIdx.x * STRIDE;
  const float4 v = reinterpret_cast<const float4*>(row)[threadIdx.x];  // FAULT: out-of-bounds
  float sum = (v.x + v.y) + (v.z + v.w);
  if (128 + threadIdx.x < COLS) sum += row[128 + threadIdx.x];
  for (int m = 16; m; m >>= 1) sum += __shfl_xor_sync(0xffffffff, sum, m);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

int main() {
  std::vector<float> matrix(ROWS * STRIDE);
  float sums[ROWS] = {}, want = 0, got = 0, *d_matrix, *d_sums;
  for (int r = 0; r < ROWS; ++r)
    for (int c = 0; c < COLS; ++c) want += matrix[r * STRIDE + c] = (r + c) % 8;
  cudaMalloc(&d_matrix, matrix.size() * sizeof(float));
  cudaMalloc(&d_sums, sizeof sums);
  cudaMemcpy(d_matrix, matrix.data(), matrix.size() * sizeof(float), cudaMemcpyHostToDevice);
  row_sums<<<ROWS, 32>>>(d_matrix, d_sums);
  cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
  for (float s : sums) got += s;
  std::printf("got %g want %g\n", got, want);
}
