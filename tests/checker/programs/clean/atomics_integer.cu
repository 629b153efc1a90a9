// Integer atomics on edge operands, at each scope and in shared memory; then under contention.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda/atomic>
#include <type_traits>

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

static unsigned long long digest(const void* data, size_t bytes) {
  unsigned long long h = 0xcbf29ce484222325;
  for (size_t i = 0; i < bytes; ++i) h = (h ^ static_cast<const unsigned char*>(data)[i]) * 0x100000001b3;
  return h;
}

using u64 = unsigned long long;
enum Op { ADD, EXCH, MIN, MAX, AND, OR, XOR, CAS, SUB, INC, DEC, OPS };
constexpr int EDGES = 10, PAIRS = EDGES * EDGES;

template <class T>
__host__ __device__ T edge(int i) {
  const u64 top = 1ull << (8 * sizeof(T) - 1);
  const u64 edges[EDGES] = {0, 1, 2, ~0ull, ~1ull, top, top - 1, top + 1, 0xffffffff, 0x123456789abcdef0};
  return T(edges[i]);
}

// The operations that CUDA has for the type.
template <class T>
__host__ __device__ bool has(int op) {
  if (std::is_same_v<T, long long>) return op == MIN || op == MAX;
  if (sizeof(T) == 2) return op == CAS;
  return op <= (sizeof(T) == 8 ? CAS : std::is_signed_v<T> ? SUB : DEC);
}

#define DEFINE_APPLY(NAME, SCOPE)                                       \
  template <class T>                                                    \
  __device__ T NAME(int op, T* p, T v) {                                \
    if constexpr (std::is_same_v<T, unsigned>) {                        \
      if (op == INC) return atomicInc##SCOPE(p, v);                     \
      if (op == DEC) return atomicDec##SCOPE(p, v);                     \
    }                                                                   \
    if constexpr (sizeof(T) == 4) {                                     \
      if (op == SUB) return atomicSub##SCOPE(p, v);                     \
    }                                                                   \
    if constexpr (!std::is_same_v<T, long long>) {                      \
      if (op == ADD) return atomicAdd##SCOPE(p, v);                     \
      if (op == EXCH) return atomicExch##SCOPE(p, v);                   \
      if (op == AND) return atomicAnd##SCOPE(p, v);                     \
      if (op == OR) return atomicOr##SCOPE(p, v);                       \
      if (op == XOR) return atomicXor##SCOPE(p, v);                     \
      if (op == CAS) return atomicCAS##SCOPE(p, v, T(42));              \
    }                                                                   \
    return op == MIN ? atomicMin##SCOPE(p, v) : atomicMax##SCOPE(p, v); \
  }
DEFINE_APPLY(on_device, )
DEFINE_APPLY(on_block, _block)
DEFINE_APPLY(on_system, _system)

template <class T>
T model(int op, T a, T b) {
  const T results[OPS] = {T(u64(a) + u64(b)),
                          b,
                          std::min(a, b),
                          std::max(a, b),
                          T(a & b),
                          T(a | b),
                          T(a ^ b),
                          a == b ? T(42) : a,
                          T(u64(a) - u64(b)),
                          T(a >= b ? 0 : a + 1),
                          T(a == 0 || a > b ? b : u64(a) - 1)};
  return results[op];
}

// blockIdx.y: global memory at device, block and system scope, then shared memory at the first two.
template <class T>
__global__ void edges(T* out) {
  __shared__ T cell[PAIRS];
  const int t = threadIdx.x, op = blockIdx.x, way = blockIdx.y;
  if (!has<T>(op)) return;
  T *mine = out + 2 * ((way * OPS + op) * PAIRS + t), *p = way < 3 ? mine : cell + t;
  const T b = edge<T>(t % EDGES);
  *p = edge<T>(t / EDGES);
  if constexpr (sizeof(T) == 2) {
    mine[1] = atomicCAS(p, b, T(42));
  } else {
    mine[1] = way % 3 == 0 ? on_device(op, p, b) : way % 3 == 1 ? on_block(op, p, b) : on_system(op, p, b);
  }
  mine[0] = *p;
}

template <class T>
void test_edges(const char* name) {
  const int cases = 5 * OPS * PAIRS;
  T* out = managed<T>(2 * cases);
  edges<<<dim3(OPS, 5), PAIRS>>>(out);
  finish();
  int wrong = 0;
  for (int i = 0; i < cases; ++i) {
    const int op = i / PAIRS % OPS;
    const T a = edge<T>(i % PAIRS / EDGES), b = edge<T>(i % EDGES);
    if (has<T>(op)) wrong += out[2 * i] != model(op, a, b) || out[2 * i + 1] != a;
  }
  std::printf("%s, digest %016llx, wrong: got %d want 0\n", name, digest(out, 2 * cases * sizeof(T)), wrong);
}

struct Totals {
  u64 sum;
  unsigned wrapped, bits, tickets;
  int most, by_exchange;
  unsigned short narrow[2];
};

__global__ void contend(Totals* g) {
  __shared__ unsigned count;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  atomicAdd(&g->sum, u64(i) << 28);
  atomicInc(&g->wrapped, 99);
  atomicOr(&g->bits, 1u << i % 29);
  cuda::atomic_ref<unsigned, cuda::thread_scope_block>(count)++;
  cuda::atomic_ref<int, cuda::thread_scope_device>(g->most).fetch_max(i * 7 % 211,
                                                                      cuda::memory_order_relaxed);
  if (i % 16 == 0) {
    cuda::atomic_ref<int, cuda::thread_scope_device> shared_total(g->by_exchange);
    int seen = shared_total.load();
    while (!shared_total.compare_exchange_weak(seen, seen + 3)) continue;
    cuda::atomic_ref<unsigned short, cuda::thread_scope_device>(g->narrow[i / 16 % 2]) += 5;
  }
  __syncthreads();
  if (threadIdx.x == 0) cuda::atomic_ref<unsigned>(g->tickets).fetch_add(count, cuda::memory_order_acq_rel);
}

int main() {
  test_edges<unsigned short>("u16");
  test_edges<int>("s32");
  test_edges<unsigned>("u32");
  test_edges<long long>("s64");
  test_edges<u64>("u64");
  Totals* g = managed<Totals>(1);
  contend<<<4, 64>>>(g);
  finish();
  expect("sum", g->sum, 255LL * 128 << 28);
  expect("wrapped", g->wrapped, 56);
  expect("bits", g->bits, (1 << 29) - 1);
  expect("tickets", g->tickets, 256);
  expect("most", g->most, 210);
  expect("by exchange", g->by_exchange, 48);
  expect("narrow", g->narrow[0] * 1000 + g->narrow[1], 40040);
}
