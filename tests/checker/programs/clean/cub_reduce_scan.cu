// CUB's device-wide sum and scan, over several tiles and a partial last one.
#include <cstdio>
#include <cstdlib>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <vector>

static void must(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::printf("%s\n", cudaGetErrorName(status));
  std::exit(2);
}

template <class T>
T* upload(const std::vector<T>& host) {
  T* p;
  must(cudaMalloc(&p, host.size() * sizeof(T)));
  must(cudaMemcpy(p, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  return p;
}

template <class T>
T* unwritten(size_t count) {
  T* p;
  must(cudaMalloc(&p, count * sizeof(T)));
  return p;
}

template <class T>
void compare(const char* what, const T* device, const std::vector<T>& want) {
  std::vector<T> got(want.size());
  must(cudaMemcpy(got.data(), device, got.size() * sizeof(T), cudaMemcpyDeviceToHost));
  size_t right = 0;
  for (size_t i = 0; i < got.size(); ++i) right += got[i] == want[i];
  std::printf("%s: got %zu want %zu\n", what, right, want.size());
}

// Calls an algorithm twice: to learn how much scratch memory it needs, and to run it.
#define RUN(algorithm, ...)                       \
  do {                                            \
    size_t bytes = 0;                             \
    must(algorithm(nullptr, bytes, __VA_ARGS__)); \
    char* scratch = unwritten<char>(bytes);       \
    must(algorithm(scratch, bytes, __VA_ARGS__)); \
    must(cudaFree(scratch));                      \
  } while (0)

int main() {
  const int n = 20011;
  std::vector<int> x(n), prefixes(n);
  for (int i = 0; i < n; ++i) x[i] = i * 31 % 101 - 40;
  std::partial_sum(x.begin(), x.end(), prefixes.begin());
  int *in = upload(x), *out = unwritten<int>(n);
  RUN(cub::DeviceReduce::Sum, in, out, n);
  compare("sum", out, {prefixes.back()});
  RUN(cub::DeviceScan::InclusiveSum, in, out, n);
  compare("inclusive sum", out, prefixes);
}
