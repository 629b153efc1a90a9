// Block sum with cooperative groups: tiles of 32 reduce, and one thread gathers their sums.
#include <cooperative_groups.h>

#include <cstdio>

namespace cg = cooperative_groups;

__global__ void sum(const int* in, int* out) {
  __shared__ int tile_sums[8];
  cg::thread_block block = cg::this_thread_block();
  auto tile = cg::tiled_partition<32>(block);
  if (block.thread_rank() < 8) tile_sums[block.thread_rank()] = 0;
  block.sync();
  int v = in[block.thread_rank()];
  for (int i = tile.size() / 2; i > 0; i /= 2) v += tile.shfl_down(v, i);
  if (tile.thread_rank() == 0) tile_sums[tile.meta_group_rank()] = v;  // FAULT: race
  tile.sync();
  if (block.thread_rank() == 0) {
    int total = 0;
    for (int s = 0; s < 8; ++s) total += tile_sums[s];  // FAULT: race
    *out = total;
  }
}

int main() {
  int *in, *out;
  cudaMallocManaged(&in, 160 * sizeof(int));
  cudaMallocManaged(&out, sizeof(int));
  for (int i = 0; i < 160; ++i) in[i] = i;
  sum<<<1, 160>>>(in, out);
  cudaDeviceSynchronize();
  std::printf("got %d want %d\n", *out, 159 * 80);
}
