// C++ in kernels: the same functions run on the host and on the device, and must agree.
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

#define BOTH __host__ __device__

BOTH int sorted_middle(int seed) {
  short a[23];
  for (int i = 0; i < 23; ++i) {
    const short v = (seed * 131 + i * i * 17) % 199 - 99;
    int j = i;
    for (; j > 0 && a[j - 1] > v; --j) a[j] = a[j - 1];
    a[j] = v;
  }
  return a[seed % 23];
}

BOTH __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

BOTH int twice(int v) { return 2 * v; }
BOTH int square(int v) { return v * v; }
BOTH int negate(int v) { return -v; }
__device__ int (*device_table[])(int) = {twice, square, negate};

struct Shape {
  BOTH virtual int area() const = 0;
};
struct Square : Shape {
  int side;
  BOTH explicit Square(int s) : side(s) {}
  BOTH int area() const override { return side * side; }
};
struct Triangle : Shape {
  int base, height;
  BOTH Triangle(int b, int h) : base(b), height(h) {}
  BOTH int area() const override { return base * height / 2; }
};

BOTH __noinline__ int area_of(const Shape& shape) { return shape.area(); }

BOTH int shapes(int t) {
  const Square square(t);
  const Triangle triangle(t, 6);
  return area_of(t % 3 ? static_cast<const Shape&>(square) : triangle);
}

BOTH __noinline__ long long choose(int op, long long v) {
  switch (op) {
    case 0: return v / 7;
    case 1: return v % -5;
    case 2: return v >> 3;
    case 3: return static_cast<unsigned long long>(v) >> 59;
    case 4: return static_cast<signed char>(v);
    case 5: v += 11; [[fallthrough]];
    case 6: return v * 1000003;
    case 7: return static_cast<unsigned short>(v) * 3;
    case 8: return ~v & 0xff00ff;
    case 9: return v / (op - v);
    case 11: return static_cast<unsigned>(v) % 1009;
    default: return -1;
  }
}

struct Big {
  char tag;
  double scale;
  int table[300];
};

struct Mixed {
  char c;
  long long wide;
  short three[3];
};

BOTH __noinline__ Mixed bump(Mixed m, int& calls) {
  ++calls;
  m.c += 1, m.wide *= 3, m.three[m.c % 3] += 9;
  return m;
}

BOTH long long common(int t, const Big& big) {
  int calls = 0;
  const Mixed m = bump(bump(Mixed{char(t), 1LL << 35, {1, 2, 3}}, calls), calls);
  const auto lookup = [&](int i) { return big.table[i % 300] * int(big.scale) + big.tag; };
  return sorted_middle(t) + 3 * fibonacci(t % 9) + 5 * shapes(t) + choose(t % 13, -123456789LL * (t + 1)) +
         lookup(t * 7) + m.wide + m.three[t % 3] + calls;
}

__constant__ int weights[4] = {3, 5, 7, 11};
__constant__ Mixed uploaded;
__device__ int primes[] = {2, 3, 5, 7, 11, 13};
__device__ int* third_prime = &primes[2];
__device__ const char* greeting = "checker";
__device__ double zeroed[8];
__managed__ long long shared_with_host = 40;

__global__ void run(Big big, long long* out) {
  const int t = threadIdx.x;
  out[t] = common(t, big);
  out[64 + t] = device_table[t % 3](t);
}

__global__ void globals(const __grid_constant__ Big big, long long* out) {
  const int t = threadIdx.x;
  out[t] =
      weights[t] * primes[t] + *third_prime + greeting[t] + uploaded.three[t % 3] + zeroed[t] + big.table[t];
  if (t == 0) shared_with_host += 2, primes[5] = 17;
}

int main() {
  Big big{'x', 4.0, {}};
  for (int i = 0; i < 300; ++i) big.table[i] = i * i;
  const Mixed mixed{1, 2, {100, 200, 300}};
  must(cudaMemcpyToSymbol(uploaded, &mixed, sizeof mixed));
  must(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  shared_with_host *= 2;
  long long* out = managed<long long>(132);
  run<<<1, 64>>>(big, out);
  globals<<<1, 4>>>(big, out + 128);
  finish();
  int (*host_table[])(int) = {twice, square, negate};
  int agree = 0, pointers = 0, last_prime = 0;
  for (int t = 0; t < 64; ++t)
    agree += out[t] == common(t, big), pointers += out[64 + t] == host_table[t % 3](t);
  must(cudaMemcpyFromSymbol(&last_prime, primes, sizeof(int), 5 * sizeof(int)));
  expect("functions", agree, 64);
  expect("function pointers", pointers, 64);
  expect("globals", out[130], 35 + 5 + 'e' + 300 + 4);
  expect("managed", shared_with_host, 82);
  expect("symbol", last_prime, 17);
}
