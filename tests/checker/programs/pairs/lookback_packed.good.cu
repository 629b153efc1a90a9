// Look-back scan with a tile's status and sum packed in one 64-bit word, so that it needs no fence.
// A warp inspects 32 predecessors at once.
#include <cstdio>
#include <vector>

using u64 = unsigned long long;
constexpr unsigned FULL = 0xffffffff;
constexpr u64 PARTIAL = 1ull << 32, COMPLETE = 2ull << 32;

__global__ void scan(const unsigned* in, unsigned* out, u64* status, int* counter) {
  const int lane = threadIdx.x;
  int tile = 0;
  if (lane == 0) tile = atomicAdd(counter, 1);
  tile = __shfl_sync(FULL, tile, 0);
  unsigned v = in[tile * 32 + lane];
  for (int d = 1; d < 32; d <<= 1) {
    const unsigned up = __shfl_up_sync(FULL, v, d);
    if (lane >= d) v += up;
  }
  volatile u64* words = status;
  if (lane == 31) words[tile] = PARTIAL | v;
  unsigned prefix = 0;
  for (int p = tile - 1 - lane;; p -= 32) {
    u64 word = COMPLETE;
    do {
      if (p >= 0) word = words[p];
    } while (__any_sync(FULL, word < PARTIAL));
    const unsigned done = __ballot_sync(FULL, word >= COMPLETE);
    const bool counts = done == 0 || lane < __ffs(done);
    prefix += __reduce_add_sync(FULL, counts ? unsigned(word) : 0u);
    if (done) break;
  }
  if (lane == 31) words[tile] = COMPLETE | (prefix + v);
  out[tile * 32 + lane] = prefix + v;
}

int main() {
  const int tiles = 70, n = tiles * 32;
  std::vector<unsigned> h(n);
  unsigned running = 0, want = 0, got = 0, *in, *out;
  for (int i = 0; i < n; ++i) want += running += h[i] = i % 11;
  u64* status;
  int* counter;
  cudaMalloc(&in, n * 4);
  cudaMalloc(&out, n * 4);
  cudaMalloc(&status, tiles * sizeof(u64));
  cudaMalloc(&counter, 4);
  cudaMemcpy(in, h.data(), n * 4, cudaMemcpyHostToDevice);
  cudaMemset(counter, 0, 4);
  cudaMemset(status, 0, tiles * sizeof(u64));
  // The tiles are numbered as they start, so that none waits for one that is not running.
  scan<<<tiles, 32>>>(in, out, status, counter);
  cudaMemcpy(h.data(), out, n * 4, cudaMemcpyDeviceToHost);
  for (unsigned v : h) got += v;
  printf("got %u want %u\n", got, want);
}
