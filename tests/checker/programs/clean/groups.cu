// Cooperative groups within a block: tiles small and large, groups formed at run time, and their collectives.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace cg = cooperative_groups;

static void must(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::printf("%s\n", cudaGetErrorName(status));
  std::exit(2);
}

static void finish() {
  must(cudaGetLastError());
  must(cudaDeviceSynchronize());
}

template <class T>
T* managed(size_t count) {
  T* p;
  must(cudaMallocManaged(&p, count * sizeof(T)));
  std::memset(static_cast<void*>(p), 0, count * sizeof(T));
  return p;
}

static void expect(const char* what, long long got, long long want) {
  std::printf("%s: got %lld want %lld\n", what, got, want);
}

constexpr int BLOCK = 256;

__host__ __device__ int value(int t) { return t * 41 % 97 - 20; }

struct Results {
  int sum, most, inclusive, exclusive, first, any, mirrored;
};

template <int Size>
__global__ void tiles(Results* out) {
  __shared__ cg::block_tile_memory<BLOCK> scratch;
  __shared__ int cell[BLOCK];
  const auto block = cg::this_thread_block(scratch);
  const auto tile = cg::tiled_partition<Size>(block);
  const int t = block.thread_rank(), v = value(t);
  Results r;
  r.sum = cg::reduce(tile, v, cg::plus<int>());
  r.most = cg::reduce(tile, float(v), cg::greater<float>());
  r.inclusive = cg::inclusive_scan(tile, v);
  r.exclusive = cg::exclusive_scan(tile, v);
  r.first = tile.shfl(v, 0);
  r.any = tile.any(v == 21) != 0;
  cell[t] = v;
  tile.sync();
  r.mirrored = cell[t ^ (Size - 1)];
  out[t] = r;
}

template <int Size>
void test_tiles() {
  Results* got = managed<Results>(BLOCK);
  tiles<Size><<<1, BLOCK>>>(got);
  finish();
  int right = 0;
  for (int t = 0; t < BLOCK; ++t) {
    const int first = t / Size * Size;
    Results want{0, -99, 0, 0, value(first), 0, value(t ^ (Size - 1))};
    for (int k = first; k < first + Size; ++k) {
      const int v = value(k);
      want.sum += v, want.inclusive += k <= t ? v : 0, want.exclusive += k < t ? v : 0, want.any |= v == 21;
      if (v > want.most) want.most = v;
    }
    right += std::memcmp(&want, got + t, sizeof want) == 0;
  }
  std::printf("tiles of %d: got %d want %d\n", Size, right, BLOCK);
}

// Which threads coalesce is up to the hardware; the totals are not.
__global__ void coalesced(int* count, int* kept, int* total) {
  const int v = value(threadIdx.x);
  if (v % 3 != 0) return;
  const auto active = cg::coalesced_threads();
  int base = 0;
  if (active.thread_rank() == 0) base = atomicAdd(count, active.size());
  kept[active.shfl(base, 0) + active.thread_rank()] = v;
  const int sum = cg::reduce(active, v, cg::plus<int>());
  cg::invoke_one(active, [&] { atomicAdd(total, sum); });
}

__global__ void partitions(int* by_label, int* by_sign, int* by_size) {
  const auto block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  const int t = block.thread_rank(), v = value(t);
  by_label[t] = cg::inclusive_scan(cg::labeled_partition(warp, t * t % 5), v);
  by_sign[t] =
      cg::reduce(cg::binary_partition(warp, v < 0), static_cast<long long>(v), cg::plus<long long>());
  __shared__ int cell[BLOCK];
  const cg::thread_group eight = cg::tiled_partition(block, 8);
  cell[t] = v;
  eight.sync();
  by_size[t] = cell[t - eight.thread_rank()];
}

int main() {
  test_tiles<4>();
  test_tiles<32>();
  test_tiles<64>();
  test_tiles<128>();
  int *totals = managed<int>(2), *kept = managed<int>(BLOCK), *out = managed<int>(3 * BLOCK);
  coalesced<<<1, BLOCK>>>(totals, kept, totals + 1);
  partitions<<<1, BLOCK>>>(out, out + BLOCK, out + 2 * BLOCK);
  finish();
  int count = 0, total = 0, kept_total = 0, right = 0;
  for (int t = 0; t < BLOCK; ++t) {
    if (value(t) % 3 == 0) ++count, total += value(t);
    kept_total += kept[t];
    int by_label = 0, by_sign = 0;
    for (int k = t / 32 * 32; k < t / 32 * 32 + 32; ++k) {
      if (k <= t && k * k % 5 == t * t % 5) by_label += value(k);
      if ((value(k) < 0) == (value(t) < 0)) by_sign += value(k);
    }
    right += out[t] == by_label && out[BLOCK + t] == by_sign && out[2 * BLOCK + t] == value(t / 8 * 8);
  }
  expect("coalesced count", totals[0], count);
  expect("coalesced sum", totals[1], total);
  expect("kept", kept_total, total);
  expect("partitions", right, BLOCK);
}
