// Sums floats of very different sizes 20 times, and counts the different answers.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <set>
#define CK(call)                                                   \
  do {                                                             \
    cudaError_t e = (call);                                        \
    if (e != cudaSuccess) {                                        \
      std::printf("line %d: %s\n", __LINE__, cudaGetErrorName(e)); \
      std::exit(2);                                                \
    }                                                              \
  } while (0)

constexpr int WARPS = 128, N = WARPS * 32;

__global__ void warp_sums(const float* x, float* out) {
  float v = x[blockIdx.x * 32 + threadIdx.x];
  for (int gap = 16; gap > 0; gap >>= 1) v += __shfl_down_sync(0xffffffffu, v, gap);
  if (threadIdx.x == 0) out[blockIdx.x] = v;
}

int main() {
  static float x[N];
  for (int i = 0; i < N; ++i) x[i] = std::ldexp((i * 73 % 199 - 99) / 7.0f, i / 32 % 19);
  float out[WARPS], *d_x, *d_out;
  CK(cudaMalloc(&d_x, sizeof x));
  CK(cudaMalloc(&d_out, sizeof out));
  CK(cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice));
  std::set<float> answers;
  for (int run = 0; run < 20; ++run) {
    CK(cudaMemset(d_out, 0, sizeof out));
    warp_sums<<<WARPS, 32>>>(d_x, d_out);
    CK(cudaGetLastError());
    CK(cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost));
    float sum = 0;
    for (float v : out) sum += v;  // always in block order
    answers.insert(sum);
  }
  std::printf("got %zu want 1 (different sums; the lowest is %.9g)\n", answers.size(), *answers.begin());
  CK(cudaFree(d_x));
  CK(cudaFree(d_out));
}
