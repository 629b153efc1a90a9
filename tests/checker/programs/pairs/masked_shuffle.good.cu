// One warp totals the weights of the items that have the same label as item 0.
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

__global__ void total_of_first_label(const int* weight, const int* label, int* total) {
  const int lane = threadIdx.x;
  const unsigned peers = __match_any_sync(0xffffffffu, label[lane]);
  int w = (peers & 1u) ? weight[lane] : 0;  // every lane takes part; outsiders add zero
  for (int gap = 16; gap > 0; gap >>= 1) w += __shfl_down_sync(0xffffffffu, w, gap);
  if (lane == 0) *total = w;
}

int main() {
  int weight[32], label[32], want = 0, got = 0;
  for (int i = 0; i < 32; ++i) {
    weight[i] = i + 1;
    label[i] = i % 3;
    if (label[i] == label[0]) want += weight[i];
  }
  int *d_weight, *d_label, *d_total;
  CK(cudaMalloc(&d_weight, sizeof weight));
  CK(cudaMalloc(&d_label, sizeof label));
  CK(cudaMalloc(&d_total, sizeof got));
  CK(cudaMemcpy(d_weight, weight, sizeof weight, cudaMemcpyHostToDevice));
  CK(cudaMemcpy(d_label, label, sizeof label, cudaMemcpyHostToDevice));
  total_of_first_label<<<1, 32>>>(d_weight, d_label, d_total);
  CK(cudaGetLastError());
  CK(cudaMemcpy(&got, d_total, sizeof got, cudaMemcpyDeviceToHost));
  std::printf("got %d want %d\n", got, want);
  CK(cudaFree(d_weight));
  CK(cudaFree(d_label));
  CK(cudaFree(d_total));
}
