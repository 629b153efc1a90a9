// CUB's device-wide sum and scan, over several tiles and a partial last one.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <vector>

#include "cub_support.cuh"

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
