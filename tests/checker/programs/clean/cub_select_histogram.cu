// CUB's selection, partition and histograms.
#include <algorithm>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_select.cuh>
#include <vector>

#include "cub_support.cuh"

struct Small {
  __host__ __device__ bool operator()(int v) const { return v < 300; }
};

int main() {
  const int n = 17003;
  std::vector<int> x(n), small, large, flagged, unique, even(10), ranges(3), levels{0, 10, 500, 900};
  std::vector<char> flags(n);
  for (int i = 0; i < n; ++i) {
    const int v = x[i] = i / 3 * 7919 % 1000;
    (Small()(v) ? small : large).push_back(v);
    if ((flags[i] = i % 11 < 2)) flagged.push_back(v);
    if (i == 0 || v != x[i - 1]) unique.push_back(v);
    ++even[v / 100];
    if (v < 900) ++ranges[(v >= 10) + (v >= 500)];
  }
  int *in = upload(x), *d_levels = upload(levels), *out = unwritten<int>(n), *count = unwritten<int>(1);
  char* d_flags = upload(flags);

  RUN(cub::DeviceSelect::If, in, out, count, n, Small());
  compare("selected", count, {int(small.size())});
  compare("select if", out, small);
  RUN(cub::DeviceSelect::Flagged, in, d_flags, out, count, n);
  compare("select flagged", out, flagged);
  RUN(cub::DeviceSelect::Unique, in, out, count, n);
  compare("unique", out, unique);
  RUN(cub::DevicePartition::If, in, out, count, n, Small());
  small.insert(small.end(), large.rbegin(), large.rend());
  compare("partition", out, small);
  RUN(cub::DeviceHistogram::HistogramEven, in, out, 11, 0, 1000, n);
  compare("even bins", out, even);
  RUN(cub::DeviceHistogram::HistogramRange, in, out, 4, d_levels, n);
  compare("given bins", out, ranges);
}
