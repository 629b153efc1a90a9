// The device's mathematical functions against the host's, and digests of those that are exact.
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

constexpr int N = 64;

// x is in (0, 1) and y in (-8, 8).
// clang-format off
#define APPROXIMATE(F) \
  F(sin(y)) F(cos(y)) F(tan(y)) F(sin(y * 1048576)) F(asin(x)) F(acos(x)) F(atan(y)) F(atan2(y, x)) \
  F(sinh(y)) F(cosh(y)) F(tanh(y)) F(asinh(y)) F(atanh(x)) F(exp(y)) F(exp2(y)) F(expm1(y)) F(log(x)) \
  F(log2(x)) F(log10(x)) F(log1p(x)) F(pow(x, y)) F(cbrt(y)) F(hypot(x, y)) F(erf(y)) F(erfc(x)) \
  F(lgamma(x)) F(tgamma(x))
#define EXACT(F) \
  F(sqrt(x)) F(y / x) F(fma(x, y, x)) F(floor(y)) F(ceil(y)) F(trunc(y)) F(round(y)) F(rint(y)) \
  F(fmod(y, x)) F(remainder(y, x)) F(copysign(x, y)) F(fmin(x, y)) F(fmax(x, y)) F(fdim(x, y)) \
  F(ldexp(y, 9)) F(nextafter(x, y)) F(logb(y))
// clang-format on
#define NAME(call) #call,
#define STORE(call) *out++ = call;

const char *const approximate[] = {APPROXIMATE(NAME)}, *const exact[] = {EXACT(NAME)};
constexpr int LOOSE = sizeof approximate / sizeof *approximate, ALL = LOOSE + sizeof exact / sizeof *exact;

template <class T>
__host__ __device__ void evaluate(int i, T* out) {
  using namespace std;
  const T x = T(2 * i + 1) / (2 * N), y = T(i * 37 % N * 2 - N + 1) / 8;
  APPROXIMATE(STORE)
  EXACT(STORE)
}

template <class T>
__global__ void library(T* out) {
  evaluate(threadIdx.x, out + threadIdx.x * ALL);
}

template <class T>
void test(const char* type, double tolerance) {
  T *got = managed<T>(N * ALL), want[ALL];
  library<<<1, N>>>(got);
  finish();
  int close[ALL] = {};
  for (int i = 0; i < N; ++i) {
    evaluate(i, want);
    for (int f = 0; f < ALL; ++f)
      close[f] += std::fabs(got[i * ALL + f] - want[f]) <=
                  (f < LOOSE ? tolerance * std::fmax(0.1, std::fabs(want[f])) : 0);
  }
  for (int f = 0; f < ALL; ++f)
    std::printf("%s %s: got %d want %d\n", type, f < LOOSE ? approximate[f] : exact[f - LOOSE], close[f], N);
}

__global__ void fast(int* close) {
  const float x = (threadIdx.x + 1) / 24.0f;
  const double wide = x;
  const double errors[] = {__sinf(x) - sin(wide),
                           __cosf(x) - cos(wide),
                           __expf(-x) - exp(-wide),
                           __logf(x) - log(wide),
                           __powf(x, 1.5f) - pow(wide, 1.5),
                           __fdividef(1, x) * wide - 1,
                           rsqrtf(x) - rsqrt(wide),
                           sinpif(x) - sinpi(wide),
                           normcdff(x) - normcdf(wide)};
  for (double error : errors) atomicAdd(close, fabs(error) < 1e-5);
}

__global__ void directed(float* single, double* wide, long long* whole) {
  const int t = threadIdx.x;
  const float a = __fdiv_rn(t - 31, 7), b = __fdiv_rn(3, t + 1);
  const double c = __ddiv_rn(t - 31, 7), d = __ddiv_rn(3, t + 1);
  const unsigned u = t * 0x9e3779b9u;
  const float singles[8] = {__fadd_rd(a, b), __fmul_ru(a, b), __fmaf_rz(a, b, a),   __fdiv_ru(a, b),
                            __fsqrt_rd(b),   __frcp_rz(b),    __double2float_ru(c), __uint2float_rd(u)};
  const double wides[8] = {__dadd_rd(c, d), __dmul_ru(c, d), __fma_rz(c, d, c), __ddiv_ru(c, d),
                           __dsqrt_rd(d),   __drcp_rz(d),    __saturatef(a),    __ull2double_ru(~0ull * u)};
  const long long wholes[8] = {__float2int_rd(a),          __float2uint_rn(a * 0x1p31f),
                               __double2ll_ru(c * 0x1p62), __brev(u),
                               __clz(u >> t % 32),         __mulhi(u, -77777),
                               __byte_perm(u, ~u, 0x5172), __funnelshift_l(u, ~u, t)};
  for (int k = 0; k < 8; ++k)
    single[t * 8 + k] = singles[k], wide[t * 8 + k] = wides[k], whole[t * 8 + k] = wholes[k];
}

int main() {
  test<float>("float", 4e-6);
  test<double>("double", 1e-14);
  int* close = managed<int>(1);
  float* single = managed<float>(N * 8);
  double* wide = managed<double>(N * 8);
  long long* whole = managed<long long>(N * 8);
  fast<<<1, N>>>(close);
  directed<<<1, N>>>(single, wide, whole);
  finish();
  expect("fast intrinsics", *close, 9 * N);
  std::printf("directed float %016llx\n", digest(single, N * 8 * sizeof *single));
  std::printf("directed double %016llx\n", digest(wide, N * 8 * sizeof *wide));
  std::printf("conversions and bits %016llx\n", digest(whole, N * 8 * sizeof *whole));
}
