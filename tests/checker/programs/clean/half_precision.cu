// Arithmetic in f16 and bf16, one at a time and in pairs, against the host's in double.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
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

static unsigned long long digest(const void* data, size_t bytes) {
  unsigned long long h = 0xcbf29ce484222325;
  for (size_t i = 0; i < bytes; ++i) h = (h ^ static_cast<const unsigned char*>(data)[i]) * 0x100000001b3;
  return h;
}

constexpr int N = 256, EXACT = 14, RESULTS = EXACT + 4;

template <class T, class Pair>
__global__ void arithmetic(const float* in, T* results) {
  const int t = threadIdx.x;
  const T a(in[t]), b(in[(t + 1) % N]), c(in[(t + 2) % N]);
  const Pair ab(a, b), bc(b, c), sum = __hadd2_rn(ab, bc), fused = __hfma2(ab, bc, ab);
  T* out = results + t * RESULTS;
  out[0] = __hadd_rn(a, b);
  out[1] = __hsub_rn(a, b);
  out[2] = __hmul_rn(a, b);
  out[3] = __hfma(a, b, c);
  out[4] = __hneg(__habs(a));
  out[5] = __hmin(a, b);
  out[6] = __hmax2(ab, bc).y;
  out[7] = a < b ? c : a;
  out[8] = sum.y;
  out[9] = __lowhigh2highlow(fused).x;
  out[10] = hfloor(a);
  out[11] = T(int(a));
  out[12] = __shfl_xor_sync(0xffffffff, ab, 1).x;
  out[13] = __hfma_relu(a, b, c);
  out[14] = a / b;
  out[15] = hsqrt(__habs(a));
  out[16] = hexp(__hneg(__habs(a)));
  out[17] = hlog(__habs(a));
}

template <class T, class Pair>
__global__ void dot(const T* x, float* out) {
  const Pair v = reinterpret_cast<const Pair*>(x)[threadIdx.x];
  Pair sum = v * v;
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
  if (threadIdx.x == 0) *out = float(sum.x) + float(sum.y);
}

template <class T, class Pair>
void test(const char* name, double epsilon) {
  float *in = managed<float>(N), *product = managed<float>(1);
  for (int i = 0; i < N; ++i) in[i] = std::ldexp((i * 73 % 199 - 99.5f) / 7, i % 9 - 6);
  T *got = managed<T>(N * RESULTS), *x = managed<T>(64);
  for (int i = 0; i < 64; ++i) x[i] = T(i % 4 - 1);
  arithmetic<T, Pair><<<1, N>>>(in, got);
  dot<T, Pair><<<1, 32>>>(x, product);
  finish();
  int equal = 0, close = 0;
  for (int t = 0; t < N; ++t) {
    const auto at = [&](int i) { return double(T(in[i % N])); };
    const double a = at(t), b = at(t + 1), c = at(t + 2), size = std::fabs(a);
    const double want[RESULTS] = {a + b,           a - b,
                                  a * b,           a * b + c,
                                  -size,           std::fmin(a, b),
                                  std::fmax(b, c), a < b ? c : a,
                                  b + c,           b * c + b,
                                  std::floor(a),   std::trunc(a),
                                  at(t ^ 1),       std::fmax(a * b + c, 0),
                                  a / b,           std::sqrt(size),
                                  std::exp(-size), std::log(size)};
    for (int r = 0; r < RESULTS; ++r) {
      T& result = got[t * RESULTS + r];
      if (r < EXACT) {
        equal += double(result) == double(T(want[r]));
      } else {
        close += std::fabs(double(result) - want[r]) <= 2 * epsilon * std::fmax(0.01, std::fabs(want[r]));
        result = T(0);  // approximations stay out of the digest
      }
    }
  }
  std::printf("%s: digest %016llx\n", name, digest(got, N * RESULTS * sizeof(T)));
  expect("exact", equal, N * EXACT);
  expect("close", close, N * (RESULTS - EXACT));
  expect("dot", *product, 96);
}

__global__ void conversions(unsigned short* out) {
  const float edges[8] = {65519.9f,   65520,     0x1p-25f,    0x1.8p-24f,
                          0x1.002p0f, 0x1.01p0f, 0x1.ffp127f, 0x1p-140f};
  const float v = threadIdx.x < 8 ? edges[threadIdx.x] : -edges[threadIdx.x - 8];
  const __half halves[4] = {__float2half_rn(v), __float2half_rz(v), __float2half_ru(v), __float2half_rd(v)};
  const __nv_bfloat16 brains[4] = {__float2bfloat16_rn(v), __float2bfloat16_rz(v), __float2bfloat16_ru(v),
                                   __float2bfloat16_rd(v)};
  for (int k = 0; k < 4; ++k) {
    out[threadIdx.x * 8 + k] = __half_as_ushort(halves[k]);
    out[threadIdx.x * 8 + 4 + k] = __bfloat16_as_ushort(brains[k]);
  }
}

int main() {
  test<__half, __half2>("f16", 0x1p-10);
  test<__nv_bfloat16, __nv_bfloat162>("bf16", 0x1p-7);
  unsigned short* bits = managed<unsigned short>(128);
  conversions<<<1, 16>>>(bits);
  finish();
  expect("largest half", bits[0], 0x7bff);
  expect("overflow", bits[8], 0x7c00);
  std::printf("conversions: digest %016llx\n", digest(bits, 256));
}
