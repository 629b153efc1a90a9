// Single-pass scan with decoupled look-back: a volatile flag says which of a tile's two sums is ready.
#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                     \
  do {                                                                  \
    const cudaError_t status = (call);                                  \
    if (status != cudaSuccess) {                                        \
      std::printf("line %d: %s\n", __LINE__, cudaGetErrorName(status)); \
      std::exit(2);                                                     \
    }                                                                   \
  } while (0)

constexpr int TILE = 64, TILES = 12, N = TILE * TILES;
enum { EMPTY, AGGREGATE, INCLUSIVE };

__device__ unsigned next_tile;
__device__ volatile int flag[TILES];
__device__ int aggregate[TILES], inclusive[TILES];

__device__ int look_back(int tile, int sum) {
  aggregate[tile] = sum;  // FAULT: race
  flag[tile] = AGGREGATE;
  int before = 0;
  for (int p = tile - 1; p >= 0; --p) {
    int state;
    do {
      state = flag[p];
    } while (state == EMPTY);
    before += state == INCLUSIVE ? inclusive[p] : aggregate[p];  // FAULT: race
    if (state == INCLUSIVE) break;
  }
  inclusive[tile] = before + sum;  // FAULT: race
  flag[tile] = INCLUSIVE;
  return before;
}

__global__ void scan(int* data) {
  __shared__ int buffer[2][TILE], tile, before;
  const int t = threadIdx.x;
  if (t == 0) tile = atomicAdd(&next_tile, 1);
  __syncthreads();
  int side = 0;
  buffer[0][t] = data[tile * TILE + t];
  __syncthreads();
  for (int d = 1; d < TILE; d *= 2, side ^= 1) {
    buffer[side ^ 1][t] = buffer[side][t] + (t >= d ? buffer[side][t - d] : 0);
    __syncthreads();
  }
  if (t == 0) before = look_back(tile, buffer[side][TILE - 1]);
  __syncthreads();
  data[tile * TILE + t] = before + buffer[side][t];
}

int main() {
  int data[N], *d_data, running = 0, want = 0, got = 0;
  for (int i = 0; i < N; ++i) want += running += data[i] = i % 5;
  CHECK(cudaMalloc(&d_data, sizeof data));
  CHECK(cudaMemcpy(d_data, data, sizeof data, cudaMemcpyHostToDevice));
  scan<<<TILES, TILE>>>(d_data);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(data, d_data, sizeof data, cudaMemcpyDeviceToHost));
  for (int v : data) got += v;
  std::printf("got %d want %d\n", got, want);
}
