// y = A x, one warp to a row; the lanes' partial sums are folded in shared memory.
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

constexpr int ROWS = 8, COLS = 64, BLOCK = 128;

__global__ void matvec(const double* a, const double* x, double* y) {
  __shared__ double part[BLOCK];
  const int t = threadIdx.x, lane = t % 32, row = (blockIdx.x * BLOCK + t) / 32;
  double dot = 0;
  for (int c = lane; c < COLS; c += 32) dot += a[row * COLS + c] * x[c];
  part[t] = dot;                                  // FAULT: race
  if (lane < 16) part[t] += part[t + 16];         // FAULT: race
  if (lane < 8) part[t] += part[t + 8];           // FAULT: race
  if (lane < 4) part[t] += part[t + 4];           // FAULT: race
  if (lane < 2) part[t] += part[t + 2];           // FAULT: race
  if (lane == 0) y[row] = part[t] + part[t + 1];  // FAULT: race
}

int main() {
  double a[ROWS * COLS], x[COLS], y[ROWS], want = 0, got = 0;
  for (int c = 0; c < COLS; ++c) x[c] = c % 5 + 1;
  for (int i = 0; i < ROWS * COLS; ++i) {
    a[i] = i % 11 + 1;
    want += a[i] * x[i % COLS];
  }
  double *d_a, *d_x, *d_y;
  CK(cudaMalloc(&d_a, sizeof a));
  CK(cudaMalloc(&d_x, sizeof x));
  CK(cudaMalloc(&d_y, sizeof y));
  CK(cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice));
  CK(cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice));
  matvec<<<ROWS * 32 / BLOCK, BLOCK>>>(d_a, d_x, d_y);
  CK(cudaGetLastError());
  CK(cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost));
  for (double v : y) got += v;
  std::printf("got %.0f want %.0f\n", got, want);
  CK(cudaFree(d_a));
  CK(cudaFree(d_x));
  CK(cudaFree(d_y));
}
