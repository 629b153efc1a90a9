// CUB's radix, merge and segmented sorts.
#include <algorithm>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <numeric>
#include <vector>

#include "cub_support.cuh"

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
