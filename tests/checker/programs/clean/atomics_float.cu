// Floating-point atomics whose order cannot matter: exact sums, or one addition to a cell.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>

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

struct Sums {
  float4 four;
  float2 two;
  double wide;
  float single, by_block, by_system, exchanged;
  __half2 half_pair;
  __nv_bfloat162 brain_pair;
  __half half;
  __nv_bfloat16 brain;
};

__device__ void add_to(Sums* s, int t) {
  atomicAdd(&s->single, t * 0.25f - 3);
  atomicAdd(&s->wide, t * 0x1p30 + 0.5);
  atomicAdd(&s->half, __float2half(0.5f));
  atomicAdd(&s->brain, __float2bfloat16(1.0f));
  atomicAdd(&s->half_pair, __floats2half2_rn(1.0f, -2.0f));
  atomicAdd(&s->brain_pair, __floats2bfloat162_rn(2.0f, -0.5f));
}

__global__ void in_global(Sums* s) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  add_to(s, t);
  atomicAdd(&s->two, make_float2(1, t));
  atomicAdd(&s->four, make_float4(1, 2, 3, t));
  atomicAdd_system(&s->by_system, 1.5f);
  if (blockIdx.x == 1) atomicAdd_block(&s->by_block, 2.0f);
  atomicExch(&s->exchanged, 2.5f);
}

__global__ void in_shared(Sums* out) {
  __shared__ Sums s;
  if (threadIdx.x == 0) memset(&s, 0, sizeof s);
  __syncthreads();
  add_to(&s, threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0) *out = s;
}

constexpr int EDGES = 12, PAIRS = EDGES * EDGES;

template <class T>
__global__ void one_addition(const T* edges, T* out) {
  __shared__ T cell[PAIRS];
  const int t = threadIdx.x;
  out[t] = cell[t] = edges[t / EDGES];
  atomicAdd(&out[t], edges[t % EDGES]);
  atomicAdd(&cell[t], edges[t % EDGES]);
  out[PAIRS + t] = cell[t];
}

// Subnormal numbers show only in the digests, since a float atomic may flush them to zero.
template <class T>
void test_edges(const char* name, double tiny, double least, double epsilon, double most) {
  const double values[EDGES] = {0,    -0.0,   1,           -1,   epsilon / 2, 1 + epsilon,
                                tiny, -least, 1.5 * least, most, INFINITY,    -INFINITY};
  T *edges, *out;
  must(cudaMalloc(&edges, EDGES * sizeof(T)));
  must(cudaMalloc(&out, 2 * PAIRS * sizeof(T)));
  T host[2 * PAIRS];
  for (int i = 0; i < EDGES; ++i) host[i] = T(values[i]);
  must(cudaMemcpy(edges, host, EDGES * sizeof(T), cudaMemcpyHostToDevice));
  one_addition<<<1, PAIRS>>>(edges, out);
  finish();
  must(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost));
  int wrong = 0;
  for (int i = 0; i < 2 * PAIRS; ++i) {
    const double a = values[i % PAIRS / EDGES], b = values[i % EDGES], got = double(host[i]);
    if (std::isnan(got)) host[i] = T(-7.0);  // a NaN's payload is not defined
    if (a == tiny || b == tiny || (a + b != 0 && std::fabs(a + b) < least)) continue;
    wrong += std::isnan(a + b) ? !std::isnan(got) : got != double(T(a + b));
  }
  std::printf("%s, global %016llx, shared %016llx, wrong: got %d want 0\n", name,
              digest(host, sizeof host / 2), digest(host + PAIRS, sizeof host / 2), wrong);
}

int main() {
  Sums* sums = managed<Sums>(2);
  in_global<<<3, 64>>>(sums);
  in_shared<<<1, 192>>>(sums + 1);
  finish();
  const long long triangle = 191 * 96;
  for (const Sums& s : {sums[0], sums[1]}) {
    expect("float", s.single, triangle / 4 - 3 * 192);
    expect("double", s.wide, (triangle << 30) + 96);
    expect("half", float(s.half), 96);
    expect("bfloat16", float(s.brain), 192);
    expect("half2", float(s.half_pair.x) * 1000 + float(s.half_pair.y), 192000 - 384);
    expect("bfloat162", float(s.brain_pair.x) * 1000 + float(s.brain_pair.y), 384000 - 96);
  }
  expect("float2", sums->two.x + sums->two.y, 192 + triangle);
  expect("float4", sums->four.z + sums->four.w, 576 + triangle);
  expect("scopes", sums->by_block * 1000 + sums->by_system, 128288);
  expect("exchange", sums->exchanged * 2, 5);
  test_edges<__half>("half", 0x1p-24, 0x1p-14, 0x1p-10, 65504);
  test_edges<__nv_bfloat16>("bfloat16", 0x1p-133, 0x1p-126, 0x1p-7, 0x1.fep127);
  test_edges<float>("float", 0x1p-149, 0x1p-126, 0x1p-23, std::numeric_limits<float>::max());
  test_edges<double>("double", 0x1p-1074, 0x1p-1022, 0x1p-52, std::numeric_limits<double>::max());
}
