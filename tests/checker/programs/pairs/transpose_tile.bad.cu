// Transposes a square matrix through a padded tile; each thread of a 32 x 8 block moves four items.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                     \
  do {                                                                  \
    const cudaError_t status = (call);                                  \
    if (status != cudaSuccess) {                                        \
      std::printf("line %d: %s\n", __LINE__, cudaGetErrorName(status)); \
      std::exit(2);                                                     \
    }                                                                   \
  } while (0)

const int TILE_DIM = 32;
const int BLOCK_ROWS = 8;

__global__ void transpose(float* odata, const float* idata) {
  __shared__ float tile[TILE_DIM][TILE_DIM + 1];
  int x = blockIdx.x * TILE_DIM + threadIdx.x;
  int y = blockIdx.y * TILE_DIM + threadIdx.y;
  int width = gridDim.x * TILE_DIM;
  for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS)
    tile[threadIdx.y + j][threadIdx.x] = idata[(y + j) * width + x];  // FAULT: race
  x = blockIdx.y * TILE_DIM + threadIdx.x;
  y = blockIdx.x * TILE_DIM + threadIdx.y;
  for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS)
    odata[(y + j) * width + x] = tile[threadIdx.x][threadIdx.y + j];  // FAULT: race
}

int main() {
  const int n = 64, bytes = n * n * sizeof(float);
  std::vector<float> a(n * n), b(n * n);
  for (int i = 0; i < n * n; i++) a[i] = i;
  float *d_a, *d_b;
  CHECK(cudaMalloc(&d_a, bytes));
  CHECK(cudaMalloc(&d_b, bytes));
  CHECK(cudaMemcpy(d_a, a.data(), bytes, cudaMemcpyHostToDevice));
  transpose<<<dim3(n / TILE_DIM, n / TILE_DIM), dim3(TILE_DIM, BLOCK_ROWS)>>>(d_b, d_a);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(b.data(), d_b, bytes, cudaMemcpyDeviceToHost));
  int right = 0;
  for (int i = 0; i < n * n; i++) right += b[i] == a[i % n * n + i / n];
  printf("got %d want %d\n", right, n * n);
}
