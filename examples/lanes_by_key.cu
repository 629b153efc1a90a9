// Sums the lanes of a warp that share lane 0's key. A loop of __shfl_down_sync under a mask from
// __match_any_sync gets this wrong, since it reads lanes that are outside the mask.
#include <cstdio>
#include <vector>

#include "treefold/collectives.cuh"
#include "treefold/treefold.hpp"

namespace tf = treefold;

__global__ void sum_first_key(const int* keys, const float* values, float* total) {
  const tf::warp::Lanes group = tf::warp::group_by_key(keys[threadIdx.x]);
  const float sum = tf::warp::reduce(values[threadIdx.x], tf::sum, group);
  if (threadIdx.x == 0) *total = sum;
  // For every key's sum: if (group.is_leader()) atomicAdd(totals + keys[threadIdx.x], sum);
}

int main() {
  if (const tf::Device gpu = tf::devices().at(1); !gpu.available) {
    std::printf("skipped: %s\n", gpu.description.c_str());
    return 77;
  }
  std::vector<int> keys;
  std::vector<float> values;
  std::vector<float> with_first_key;
  for (int lane = 0; lane < 32; ++lane) {
    keys.push_back(lane * lane % 5);
    values.push_back(1.0F / static_cast<float>(lane + 3));
    if (keys.back() == keys.front()) with_first_key.push_back(values.back());
  }

  const auto gpu = tf::on_cuda();
  const auto device_keys = tf::to_device(gpu, keys);
  const auto device_values = tf::to_device(gpu, values);
  tf::Buffer<float> total(gpu, {1});
  tf::launch(sum_first_key, {.grid = 1, .block = 32}, device_keys.data(), device_values.data(), total.data());

  const float in_warp = total.to_vector()[0];
  const float on_cpu = tf::reduce(tf::on_cpu(), with_first_key, tf::sum);
  std::printf("%zu lanes share lane 0's key\nwarp %.9g\ncpu  %.9g\n", with_first_key.size(), in_warp, on_cpu);
  return in_warp == on_cpu ? 0 : 1;
}
