// Sums of rows of 16 numbers, so that one warp serves two rows.
#include <cstdio>
#include <cstdlib>
#define CK(call)                                                   \
  do {                                                             \
    cudaError_t e = (call);                                        \
    if (e != cudaSuccess) {                                        \
      std::printf("line %d: %s\n", __LINE__, cudaGetErrorName(e)); \
      std::exit(2);                                                \
    }                                                              \
  } while (0)

constexpr int ROWS = 4, WIDTH = 16;

__global__ void row_sums(const int* table, int* sums) {
  const int t = threadIdx.x;
  const unsigned team = 0xffffu << (t & 16);  // this thread's own half of the warp
  int v = table[t];
  for (int bit = WIDTH / 2; bit > 0; bit >>= 1) v += __shfl_xor_sync(team, v, bit, WIDTH);
  if (t % WIDTH == 0) sums[t / WIDTH] = v;
}

int main() {
  int table[ROWS * WIDTH], sums[ROWS], want = 0, got = 0, *d_table, *d_sums;
  for (int i = 0; i < ROWS * WIDTH; ++i) want += (i / WIDTH + 1) * (table[i] = i % 9 + 1);
  CK(cudaMalloc(&d_table, sizeof table));
  CK(cudaMalloc(&d_sums, sizeof sums));
  CK(cudaMemcpy(d_table, table, sizeof table, cudaMemcpyHostToDevice));
  row_sums<<<1, ROWS * WIDTH>>>(d_table, d_sums);
  CK(cudaGetLastError());
  CK(cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost));
  for (int r = 0; r < ROWS; ++r) got += (r + 1) * sums[r];  // weighted checksum
  std::printf("got %d want %d\n", got, want);
  CK(cudaFree(d_table));
  CK(cudaFree(d_sums));
}
