// CUB's algorithms over runs of keys and over segments, and scans of wider types.
#include <algorithm>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <vector>

#include "cub_support.cuh"

// The map x -> scale x + shift. Composing them is not commutative, and one is too wide to share a word with a
// flag.
struct Affine {
  unsigned long long scale, shift;
  bool operator==(const Affine& other) const { return scale == other.scale && shift == other.shift; }
};

struct Compose {
  __host__ __device__ Affine operator()(Affine f, Affine g) const {
    return {f.scale * g.scale, f.shift * g.scale + g.shift};
  }
};

int main() {
  const int n = 12007;
  std::vector<int> keys, run_keys, lengths, offsets{0};
  std::vector<float> values, run_sums, within;
  for (int run = 0; offsets.back() < n; ++run) {
    const int length = std::min(run == 20 ? 5000 : 1 + run * run % 211, n - offsets.back());
    float sum = 0;
    for (int k = 0; k < length; ++k) {
      keys.push_back(run % 5);
      values.push_back((run + k) % 9 * 0.5f);
      within.push_back(sum += values.back());
    }
    run_keys.push_back(run % 5), run_sums.push_back(sum), lengths.push_back(length);
    offsets.push_back(offsets.back() + length);
  }
  const int runs = lengths.size();
  int *d_keys = upload(keys), *d_offsets = upload(offsets), *count = unwritten<int>(1);
  int *unique = unwritten<int>(runs), *d_lengths = unwritten<int>(runs);
  float *d_values = upload(values), *out = unwritten<float>(n);

  RUN(cub::DeviceReduce::ReduceByKey, d_keys, unique, d_values, out, count, cuda::std::plus<>(), n);
  compare("runs", count, {runs});
  compare("keys", unique, run_keys);
  compare("reduce by key", out, run_sums);
  RUN(cub::DeviceScan::InclusiveSumByKey, d_keys, d_values, out, n);
  compare("scan by key", out, within);
  RUN(cub::DeviceSegmentedReduce::Sum, d_values, out, runs, d_offsets, d_offsets + 1);
  compare("segmented sum", out, run_sums);
  RUN(cub::DeviceRunLengthEncode::Encode, d_keys, unique, d_lengths, count, n);
  compare("run lengths", d_lengths, lengths);

  long long* where = unwritten<long long>(1);
  const auto most = std::max_element(within.begin(), within.end());
  float* d_within = upload(within);
  RUN(cub::DeviceReduce::ArgMax, d_within, out, where, n);
  compare("maximum", out, {*most});
  compare("its place", where, {most - within.begin()});

  std::vector<Affine> maps(n), composed(n, Affine{1, 0});
  for (int i = 0; i < n; ++i) maps[i] = {2ull * i + 3, i % 17ull};
  for (int i = 1; i < n; ++i) composed[i] = Compose()(composed[i - 1], maps[i - 1]);
  Affine* d_maps = upload(maps);
  RUN(cub::DeviceScan::ExclusiveScan, d_maps, d_maps, Compose(), composed[0], n);
  compare("scan of maps, in place", d_maps, composed);
}
