// Sums values by label. The labels in the data count from 1.
#include <cassert>
#include <cstdio>

constexpr int CLASSES = 5, N = 100;

__global__ void sum_by_label(const int* labels, int* sums) {
  const int slot = labels[threadIdx.x] - 1;
  assert(slot >= 0 && slot < CLASSES);
  atomicAdd(sums + slot, threadIdx.x);
}

int main() {
  int labels[N], sums[CLASSES] = {}, want = 0, *d_labels, *d_sums;
  for (int i = 0; i < N; ++i) {
    labels[i] = i % CLASSES + 1;
    if (labels[i] == 1) want += i;
  }
  cudaMalloc(&d_labels, sizeof labels);
  cudaMalloc(&d_sums, sizeof sums);
  cudaMemcpy(d_labels, labels, sizeof labels, cudaMemcpyHostToDevice);
  cudaMemset(d_sums, 0, sizeof sums);
  sum_by_label<<<1, N>>>(d_labels, d_sums);
  cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
  std::printf("got %d want %d\n", sums[0], want);
}
