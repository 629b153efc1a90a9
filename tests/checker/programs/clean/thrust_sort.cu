// Groups values by key with Thrust: sort, reduce by key, unique and search.
#include <thrust/binary_search.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include <algorithm>
#include <cstdio>
#include <vector>

template <class T>
void compare(const char* what, const thrust::device_vector<T>& device, const std::vector<T>& want) {
  std::vector<T> got(device.size());
  thrust::copy(device.begin(), device.end(), got.begin());
  size_t right = 0;
  for (size_t i = 0; i < got.size() && got.size() == want.size(); ++i) right += got[i] == want[i];
  std::printf("%s: got %zu want %zu\n", what, right, want.size());
}

struct Falling {
  __host__ __device__ bool operator()(int a, int b) const { return a > b; }
};

int main() {
  const int n = 14009, groups = 613;
  std::vector<int> keys(n), values(n), sums(groups), distinct(groups), starts(groups);
  for (int i = 0; i < n; ++i) sums[keys[i] = i * 7919 % groups] += values[i] = i * 31 % 1009;
  thrust::device_vector<int> d_keys(keys), d_values(values), d_distinct(groups), out(groups);

  thrust::sort_by_key(d_keys.begin(), d_keys.end(), d_values.begin());
  std::sort(keys.begin(), keys.end());
  compare("sort by key", d_keys, keys);
  for (int g = 0; g < groups; ++g) {
    distinct[g] = g;
    starts[g] = std::lower_bound(keys.begin(), keys.end(), g) - keys.begin();
  }
  thrust::reduce_by_key(d_keys.begin(), d_keys.end(), d_values.begin(), d_distinct.begin(), out.begin());
  compare("reduced keys", d_distinct, distinct);
  compare("reduced values", out, sums);
  thrust::lower_bound(d_keys.begin(), d_keys.end(), d_distinct.begin(), d_distinct.end(), out.begin());
  compare("lower bound", out, starts);
  d_keys.erase(thrust::unique(d_keys.begin(), d_keys.end()), d_keys.end());
  compare("unique", d_keys, distinct);

  thrust::sort(d_values.begin(), d_values.end(), Falling());
  std::sort(values.begin(), values.end(), Falling());
  compare("sort with a comparison", d_values, values);
}
