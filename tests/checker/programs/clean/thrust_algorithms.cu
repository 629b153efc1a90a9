// Thrust's reductions, scans, transforms and compactions against the standard library's.
// FLAGS: --extended-lambda
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/inner_product.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <numeric>
#include <vector>

static void expect(const char* what, long long got, long long want) {
  std::printf("%s: got %lld want %lld\n", what, got, want);
}

template <class T>
void compare(const char* what, const thrust::device_vector<T>& device, const std::vector<T>& want) {
  std::vector<T> got(device.size());
  thrust::copy(device.begin(), device.end(), got.begin());
  size_t right = 0;
  for (size_t i = 0; i < got.size() && got.size() == want.size(); ++i) right += got[i] == want[i];
  std::printf("%s: got %zu want %zu\n", what, right, want.size());
}

int main() {
  const int n = 15013;
  const auto scramble = [] __host__ __device__(int i) { return i * 7919 % 20011 - 9000; };
  const auto odd = [] __host__ __device__(int v) { return v % 2 != 0; };
  std::vector<int> x(n), want(n);
  for (int i = 0; i < n; ++i) x[i] = scramble(i);

  thrust::device_vector<int> d(n), out(n);
  thrust::sequence(d.begin(), d.end());
  thrust::transform(d.begin(), d.end(), d.begin(), scramble);
  compare("transform", d, x);
  expect("one item", d[1234], x[1234]);
  expect("reduce", thrust::reduce(d.begin(), d.end()), std::accumulate(x.begin(), x.end(), 0));
  expect("inner product", thrust::inner_product(d.begin(), d.end(), d.begin(), 0.0),
         std::inner_product(x.begin(), x.end(), x.begin(), 0.0));
  expect("count", thrust::count_if(d.begin(), d.end(), odd), std::count_if(x.begin(), x.end(), odd));
  expect("least", thrust::min_element(d.begin(), d.end()) - d.begin(),
         std::min_element(x.begin(), x.end()) - x.begin());
  expect("greatest", thrust::max_element(d.begin(), d.end()) - d.begin(),
         std::max_element(x.begin(), x.end()) - x.begin());

  thrust::inclusive_scan(d.begin(), d.end(), out.begin());
  std::inclusive_scan(x.begin(), x.end(), want.begin());
  compare("inclusive scan", out, want);
  thrust::exclusive_scan(d.begin(), d.end(), out.begin(), 5);
  std::exclusive_scan(x.begin(), x.end(), want.begin(), 5);
  compare("exclusive scan", out, want);
  out.erase(thrust::copy_if(d.begin(), d.end(), out.begin(), odd), out.end());
  want.erase(std::copy_if(x.begin(), x.end(), want.begin(), odd), want.end());
  compare("copy if", out, want);
}
