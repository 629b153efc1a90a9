// Votes, matches, warp reductions, counting barriers and named barriers.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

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

constexpr unsigned FULL = 0xffffffff;
constexpr int RESULTS = 16;

__host__ __device__ int value(int lane) { return lane * 29 % 7 * 1000 - 2500; }

__global__ void votes(unsigned mask, unsigned* results) {
  const int lane = threadIdx.x, v = value(lane);
  if (!(mask >> lane & 1)) return;
  unsigned* out = results + lane * RESULTS;
  int same;
  out[0] = __ballot_sync(mask, v > 0);
  out[1] = __all_sync(mask, v > 0);
  out[2] = __any_sync(mask, v > 3000);
  out[3] = __uni_sync(mask, v > 0);
  out[4] = __match_any_sync(mask, v);
  out[5] = __match_any_sync(mask, v * (1LL << 32));
  out[6] = __match_all_sync(mask, v, &same);
  out[7] = same;
  out[8] = __reduce_add_sync(mask, v);
  out[9] = __reduce_min_sync(mask, v);
  out[10] = __reduce_max_sync(mask, v);
  out[11] = __reduce_min_sync(mask, unsigned(v));
  out[12] = __reduce_max_sync(mask, unsigned(v));
  out[13] = __reduce_and_sync(mask, v);
  out[14] = __reduce_or_sync(mask, v);
  out[15] = __reduce_xor_sync(mask, v);
}

static int wrong_votes(unsigned mask, int lane, const unsigned* got) {
  unsigned positive = 0, large = 0, peers = 0, sum = 0, low = ~0u, high = 0, all = ~0u, any = 0, odd = 0;
  int least = value(lane), most = least;
  for (int k = 0; k < 32; ++k) {
    if (!(mask >> k & 1)) continue;
    const int v = value(k);
    positive |= unsigned(v > 0) << k, large |= v > 3000, peers |= unsigned(v == value(lane)) << k;
    sum += v, all &= v, any |= v, odd ^= v;
    least = std::min(least, v), most = std::max(most, v);
    low = std::min<unsigned>(low, v), high = std::max<unsigned>(high, v);
  }
  const unsigned same = peers == mask, uniform = positive == mask || positive == 0;
  const long long want[RESULTS] = {positive,    positive == mask,
                                   large,       uniform,
                                   peers,       peers,
                                   same * mask, same,
                                   sum,         least,
                                   most,        low,
                                   high,        all,
                                   any,         odd};
  int wrong = 0;
  for (int r = 0; r < RESULTS; ++r) wrong += got[r] != unsigned(want[r]);
  return wrong;
}

// Each barrier also orders the shared memory around it.
__global__ void counting(int* out) {
  __shared__ int cell[100];
  const int t = threadIdx.x;
  cell[t] = t;
  const int thirds = __syncthreads_count(t % 3 == 0);
  const int mirror = cell[99 - t];
  const int all = __syncthreads_and(mirror == 99 - t);
  cell[t] = 40 - t;
  int rounds = 0;
  while (__syncthreads_or(cell[t] > 0)) cell[t] /= 2, ++rounds;
  if (t == 99) out[0] = thirds, out[1] = all != 0, out[2] = rounds, out[3] = cell[50];
}

__device__ void bar_sync(int id, int threads) {
  asm volatile("bar.sync %0, %1;" ::"r"(id), "r"(threads) : "memory");
}
__device__ void bar_arrive(int id, int threads) {
  asm volatile("bar.arrive %0, %1;" ::"r"(id), "r"(threads) : "memory");
}

// Warp 0 feeds warp 1, while warps 2 and 3 have a barrier to themselves.
__global__ void named(int* out) {
  enum { FILLED = 1, EMPTIED, OTHERS };
  __shared__ int slot[32], swap[64];
  const int t = threadIdx.x, lane = t % 32;
  int sum = 0;
  if (t < 32) {
    for (int round = 0; round < 5; ++round) {
      slot[lane] = round * lane;
      bar_arrive(FILLED, 64);
      bar_sync(EMPTIED, 64);
    }
  } else if (t < 64) {
    for (int round = 0; round < 5; ++round) {
      bar_sync(FILLED, 64);
      sum += slot[31 - lane];
      bar_arrive(EMPTIED, 64);
    }
  } else {
    swap[t - 64] = t;
    bar_sync(OTHERS, 64);
    sum = swap[127 - t];
  }
  __syncthreads();
  out[t] = sum;
}

// A barrier under a condition that is the same for the whole block.
__global__ void uniform_branch(int* out) {
  __shared__ int cell[64];
  if (blockIdx.x == 0) return;
  cell[threadIdx.x] = threadIdx.x;
  if (blockIdx.x % 2) {
    __syncthreads();
    atomicAdd(out, cell[63 - threadIdx.x]);
  }
}

int main() {
  unsigned* results = managed<unsigned>(32 * RESULTS);
  for (unsigned mask : {FULL, 0xffffu, 0xaaaaaaaau, 0x80000000u, 0x10204081u, 0x00f0f00du}) {
    votes<<<1, 32>>>(mask, results);
    finish();
    int wrong = 0;
    for (int lane = 0; lane < 32; ++lane)
      if (mask >> lane & 1) wrong += wrong_votes(mask, lane, results + lane * RESULTS);
    std::printf("wrong under mask %08x: got %d want 0\n", mask, wrong);
  }
  int* out = managed<int>(256);
  counting<<<1, 100>>>(out);
  uniform_branch<<<4, 64>>>(out + 4);
  named<<<1, 128>>>(out + 128);
  finish();
  expect("count", out[0], 34);
  expect("and", out[1], 1);
  expect("or", out[2], 6);
  expect("halved to nothing", out[3], 0);
  expect("uniform branch", out[4], 2 * 2016);
  expect("consumer", out[128 + 33], 10 * 30);
  expect("own barrier", out[128 + 64], 127);
}
