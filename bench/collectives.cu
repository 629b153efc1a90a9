// The warp and block collectives beside CUB's and cooperative groups', on a full GPU with no memory traffic.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "cuda_rig.hpp"
#include "treefold/collectives.cuh"

namespace treefold::bench {
namespace {

constexpr int threads = 256;
constexpr int blocks = 1 << 14;
constexpr int calls = 256;

// Each way of summing leaves its results in the items. `every` is the distance between threads that have one.
struct OurWarpReduce {
  template <class T>
  __device__ static void run(T (&items)[1], int /*key*/) {
    items[0] = warp::reduce(items[0], sum);
  }
};
struct CubWarpReduce {
  static constexpr int every = 32;
  template <class T>
  __device__ static void run(T (&items)[1], int /*key*/) {
    __shared__ typename cub::WarpReduce<T>::TempStorage storage[threads / 32];
    items[0] = cub::WarpReduce<T>(storage[threadIdx.x / 32]).Sum(items[0]);
  }
};

struct OurWarpScan {
  template <class T>
  __device__ static void run(T (&items)[1], int /*key*/) {
    items[0] = warp::inclusive_scan(items[0], sum);
  }
};
struct CubWarpScan {
  static constexpr int every = 1;
  template <class T>
  __device__ static void run(T (&items)[1], int /*key*/) {
    __shared__ typename cub::WarpScan<T>::TempStorage storage[threads / 32];
    cub::WarpScan<T>(storage[threadIdx.x / 32]).InclusiveSum(items[0], items[0]);
  }
};

struct OurReduceByKey {
  template <class T>
  __device__ static void run(T (&items)[1], int key) {
    items[0] = warp::reduce_by_key(key, items[0], sum);
  }
};
struct LabelledPartition {
  static constexpr int every = 1;
  template <class T>
  __device__ static void run(T (&items)[1], int key) {
    namespace cg = cooperative_groups;
    const auto group = cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), key);
    items[0] = cg::reduce(group, items[0], cg::plus<T>());
  }
};

struct OurBlockReduce {
  template <class T, int count>
  __device__ static void run(T (&items)[count], int /*key*/) {
    items[0] = block::reduce(items, sum);
  }
};
// CUB's storage needs a barrier before its next use. It gives the total to thread 0 alone, unless that passes
// it on.
template <bool to_every_thread, cub::BlockReduceAlgorithm algorithm = cub::BLOCK_REDUCE_WARP_REDUCTIONS>
struct CubBlockReduce {
  static constexpr int every = to_every_thread ? 1 : threads;
  template <class T, int count>
  __device__ static void run(T (&items)[count], int /*key*/) {
    __shared__ typename cub::BlockReduce<T, threads, algorithm>::TempStorage storage;
    __shared__ T total;
    items[0] = cub::BlockReduce<T, threads, algorithm>(storage).Sum(items);
    if (to_every_thread && threadIdx.x == 0) total = items[0];
    __syncthreads();
    if (to_every_thread) items[0] = total;
  }
};

struct OurBlockScan {
  template <class T, int count>
  __device__ static void run(T (&items)[count], int /*key*/) {
    block::inclusive_scan(items, sum);
  }
};
template <cub::BlockScanAlgorithm algorithm>
struct CubBlockScan {
  static constexpr int every = 1;
  template <class T, int count>
  __device__ static void run(T (&items)[count], int /*key*/) {
    __shared__ typename cub::BlockScan<T, threads, algorithm>::TempStorage storage;
    cub::BlockScan<T, threads, algorithm>(storage).InclusiveSum(items, items);
    __syncthreads();
  }
};

// The values are small whole numbers, so that every order gives the same result.
template <class Way, class T, int count>
__global__ __launch_bounds__(threads) void repeat(T* results, int keys, T step) {
  T values[count];
  for (int k = 0; k < count; ++k) values[k] = static_cast<T>((threadIdx.x * 5 + k) % 7);
  const auto key = static_cast<int>((threadIdx.x * 2654435761U >> 16) % keys);
  T result = 0;
#pragma unroll 1
  for (int call = 0; call < calls; ++call, step = -step) {
    T items[count];
    for (int k = 0; k < count; ++k) items[k] = values[k] += step;
    Way::run(items, key ^ call);
    for (const T item : items) result += item;
  }
  results[blockIdx.x * threads + threadIdx.x] = result;
}

template <class T, int count, class Ours, class... Peers>
void compare(Report& report, const CudaRig& rig, const std::string& call,
             const std::vector<std::string>& names, int keys = 1) {
  Buffer<T> results(rig.gpu(), {blocks * threads});
  Row row = {.group = "cuda/collectives",
             .call = call,
             .dtype = std::string(name(dtype_of<T>)),
             .shape = {threads, count},
             .note = std::is_same_v<Ours, OurReduceByKey> ? std::to_string(keys) + " keys" : "",
             .correct = true};
  const auto time = [&](const std::string& who, auto kernel) {
    row.times.emplace_back(who, rig.microseconds([&] {
      launch(kernel, {.grid = blocks, .block = threads, .stream = rig.stream()}, results.data(), keys, 1);
    }));
    return results.to_vector();
  };
  const std::vector<T> ours = time("treefold", repeat<Ours, T, count>);
  const auto time_peer = [&](auto kernel, int every) {
    const std::vector<T> theirs = time(names.at(row.times.size() - 1), kernel);
    for (std::size_t i = 0; i < ours.size(); i += every) row.correct &= ours[i] == theirs[i];
  };
  (time_peer(repeat<Peers, T, count>, Peers::every), ...);
  report.add(row);
}

template <class T, int count>
void compare_blocks(Report& report, const CudaRig& rig) {
  compare<T, count, OurBlockReduce, CubBlockReduce<true>, CubBlockReduce<false>,
          CubBlockReduce<false, cub::BLOCK_REDUCE_RAKING>>(
      report, rig, "block reduce", {"CUB to every thread", "CUB to thread 0", "CUB raking to thread 0"});
  compare<T, count, OurBlockScan, CubBlockScan<cub::BLOCK_SCAN_RAKING>,
          CubBlockScan<cub::BLOCK_SCAN_WARP_SCANS>>(report, rig, "block scan",
                                                    {"CUB", "CUB with warp scans"});
}

template <class T>
void compare_all(Report& report, const CudaRig& rig) {
  compare<T, 1, OurWarpReduce, CubWarpReduce>(report, rig, "warp reduce", {"CUB"});
  compare<T, 1, OurWarpScan, CubWarpScan>(report, rig, "warp scan", {"CUB"});
  for (const int keys : {1, 2, 4, 32})
    compare<T, 1, OurReduceByKey, LabelledPartition>(report, rig, "warp reduce by key",
                                                     {"labelled partition"}, keys);
  compare_blocks<T, 1>(report, rig);
  compare_blocks<T, 4>(report, rig);
}

}  // namespace

void run_collectives(Report& report, const CudaRig& rig) {
  compare_all<float>(report, rig);
  compare_all<double>(report, rig);
  compare_all<std::int32_t>(report, rig);
}

}  // namespace treefold::bench
