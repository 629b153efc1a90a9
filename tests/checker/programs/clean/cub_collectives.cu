// CUB's warp and block algorithms in a user's kernels, sharing their scratch memory through a union.
#include <algorithm>
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <numeric>
#include <vector>

#include "cub_support.cuh"

constexpr int THREADS = 128, ITEMS = 4, N = THREADS * ITEMS, VALID = 301, BINS = 61;

// A logical warp whose size is not a power of two works through shared memory.
template <int Lanes>
__global__ void warp(const int* in, int* sums, int* prefixes) {
  __shared__ typename cub::WarpReduce<float, Lanes>::TempStorage reduce;
  __shared__ typename cub::WarpScan<int, Lanes>::TempStorage scan;
  const int v = in[threadIdx.x];
  const float sum = cub::WarpReduce<float, Lanes>(reduce).Sum(float(v), Lanes - 3);
  if (threadIdx.x == 0) *sums = sum;
  cub::WarpScan<int, Lanes>(scan).ExclusiveSum(v, prefixes[threadIdx.x]);
}

template <cub::BlockReduceAlgorithm R, cub::BlockScanAlgorithm S>
__global__ void reduce_and_scan(const int* in, int* sum, int* prefixes) {
  using Load = cub::BlockLoad<int, THREADS, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Reduce = cub::BlockReduce<int, THREADS, R>;
  using Scan = cub::BlockScan<int, THREADS, S>;
  using Store = cub::BlockStore<int, THREADS, ITEMS, cub::BLOCK_STORE_TRANSPOSE>;
  __shared__ union {
    typename Load::TempStorage load;
    typename Reduce::TempStorage reduce;
    typename Scan::TempStorage scan;
    typename Store::TempStorage store;
  } scratch;
  int items[ITEMS];
  Load(scratch.load).Load(in, items, VALID, 0);
  __syncthreads();
  const int total = Reduce(scratch.reduce).Sum(items);
  if (threadIdx.x == 0) *sum = total;
  __syncthreads();
  Scan(scratch.scan).ExclusiveSum(items, items);
  __syncthreads();
  Store(scratch.store).Store(prefixes, items, VALID);
}

__global__ void sort_and_count(const int* in, int* rising, int* falling, int* heads, int* bins) {
  using Radix = cub::BlockRadixSort<int, THREADS, ITEMS>;
  using Merge = cub::BlockMergeSort<int, THREADS, ITEMS>;
  using Heads = cub::BlockDiscontinuity<int, THREADS>;
  using Histogram = cub::BlockHistogram<int, THREADS, ITEMS, BINS, cub::BLOCK_HISTO_ATOMIC>;
  __shared__ Radix::TempStorage radix;
  __shared__ Merge::TempStorage merge;
  __shared__ Heads::TempStorage edges;
  __shared__ Histogram::TempStorage histogram;
  int items[ITEMS], flags[ITEMS];
  cub::LoadDirectStriped<THREADS>(threadIdx.x, in, items);
  Histogram(histogram).Histogram(items, bins);
  Radix(radix).Sort(items);
  cub::StoreDirectBlocked(threadIdx.x, rising, items);
  Heads(edges).FlagHeads(flags, items, [](int a, int b) { return a != b; });
  cub::StoreDirectBlocked(threadIdx.x, heads, flags);
  Merge(merge).Sort(items, [](int a, int b) { return a > b; });
  cub::StoreDirectBlocked(threadIdx.x, falling, items);
}

int main() {
  std::vector<int> x(N), prefixes(N), heads(N), bins(BINS);
  for (int i = 0; i < N; ++i) ++bins[x[i] = i * i * 7 % BINS];
  std::exclusive_scan(x.begin(), x.end(), prefixes.begin(), 0);
  int* in = upload(x);
  const auto test = [&](const char* what, auto kernel, int threads, int summed, int scanned) {
    int *sum = unwritten<int>(1), *out = unwritten<int>(scanned);
    kernel<<<1, threads>>>(in, sum, out);
    must(cudaGetLastError());
    compare(what, sum, {prefixes[summed]});
    compare(what, out, std::vector<int>(prefixes.begin(), prefixes.begin() + scanned));
  };
  test("32 lanes", warp<32>, 32, 29, 32);
  test("8 lanes", warp<8>, 8, 5, 8);
  test("7 lanes", warp<7>, 7, 4, 7);
  test("by warps", reduce_and_scan<cub::BLOCK_REDUCE_WARP_REDUCTIONS, cub::BLOCK_SCAN_WARP_SCANS>, THREADS,
       VALID, VALID);
  test("raking", reduce_and_scan<cub::BLOCK_REDUCE_RAKING, cub::BLOCK_SCAN_RAKING>, THREADS, VALID, VALID);

  int* out = unwritten<int>(3 * N + BINS);
  sort_and_count<<<1, THREADS>>>(in, out, out + N, out + 2 * N, out + 3 * N);
  must(cudaGetLastError());
  std::sort(x.begin(), x.end());
  for (int i = 0; i < N; ++i) heads[i] = i == 0 || x[i] != x[i - 1];
  compare("radix sort", out, x);
  compare("merge sort", out + N, std::vector<int>(x.rbegin(), x.rend()));
  compare("heads", out + 2 * N, heads);
  compare("histogram", out + 3 * N, bins);
}
