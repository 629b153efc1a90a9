// Stream compaction with one atomic for each warp.
#include <cstdio>

__global__ void keep_positive(const int* src, int* dst, int* count) {
  const int lane = threadIdx.x & 31, v = src[blockIdx.x * blockDim.x + threadIdx.x];
  const unsigned keepers = __ballot_sync(0xffffffff, v > 0);
  const int leader = __ffs(keepers) - 1;
  int base = 0;
  if (lane == leader) base = atomicAdd(count, __popc(keepers));
  if (v <= 0) return;
  base = __shfl_sync(keepers, base, leader);
  dst[base + __popc(keepers & ((1u << lane) - 1))] = v;
}

int main() {
  const int n = 256;
  int *src, *dst, *count, want = 0, got = 0;
  cudaMallocManaged(&src, n * sizeof(int));
  cudaMallocManaged(&dst, n * sizeof(int));
  cudaMallocManaged(&count, sizeof(int));
  *count = 0;
  for (int i = 0; i < n; i++) {
    src[i] = i * 11 % 23 - 9;
    if (src[i] > 0) want += src[i];
  }
  keep_positive<<<2, 128>>>(src, dst, count);
  cudaDeviceSynchronize();
  for (int i = 0; i < *count; i++) got += dst[i];
  printf("got %d want %d\n", got, want);
}
