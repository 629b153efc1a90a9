// CUB's radix, merge and segmented sorts.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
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

struct ByLastDigits {
  __host__ __device__ bool operator()(int a, int b) const { return a % 1000 < b % 1000; }
};

int main() {
  const int n = 20011;
  std::vector<float> keys(n), sorted(n);
  std::vector<int> index(n), x(n), offsets{0, 1, 1, 700, 9000, 10007};
  for (int i = 0; i < n; ++i) x[i] = i * 7919 % 30011, keys[i] = x[i] % 5003 * 0.125f - 300;
  std::iota(index.begin(), index.end(), 0);
  float *d_keys = upload(keys), *keys_out = unwritten<float>(n);
  int *d_index = upload(index), *d_x = upload(x), *d_offsets = upload(offsets), *out = unwritten<int>(n);

  RUN(cub::DeviceRadixSort::SortPairs, d_keys, keys_out, d_index, out, n);
  std::stable_sort(index.begin(), index.end(), [&](int a, int b) { return keys[a] < keys[b]; });
  for (int i = 0; i < n; ++i) sorted[i] = keys[index[i]];
  compare("radix keys", keys_out, sorted);
  compare("radix values", out, index);

  std::vector<int> segments(x.begin(), x.begin() + offsets.back());
  RUN(cub::DeviceSegmentedRadixSort::SortKeys, d_x, out, offsets.back(), 5, d_offsets, d_offsets + 1, 0, 15);
  for (int s = 0; s < 5; ++s) std::sort(segments.begin() + offsets[s], segments.begin() + offsets[s + 1]);
  compare("segmented", out, segments);

  RUN(cub::DeviceMergeSort::StableSortKeys, d_x, n, ByLastDigits());
  std::stable_sort(x.begin(), x.end(), ByLastDigits());
  compare("merge", d_x, x);
}
