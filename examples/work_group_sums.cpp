// An OpenCL kernel of your own that counts flags and sums floats, in work-groups of 100 of which the last is
// only partly filled. The sums have the bits that the library gives on the CPU.
#include <CL/opencl.hpp>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <span>
#include <string>
#include <vector>

#include "treefold/treefold.hpp"

namespace tf = treefold;

namespace {

constexpr const char* source = R"(
__kernel void count_and_sum(__global const float* values, uint count, __global uint* positives, __global float* sums) {
  __local uint counting[100];
  __local float summing[100];
  const uint valid = min(count - (uint)get_group_id(0) * 100, 100U);
  const float value = get_local_id(0) < valid ? values[get_global_id(0)] : 0;

  // Every work-item makes both calls, even one with no value.
  const uint flags = tf_sum_uint_reduce(value > 0, valid, counting);
  const float sum = tf_sum_float_reduce(value, valid, summing);
  if (get_local_id(0) == 0) {
    positives[get_group_id(0)] = flags;
    sums[get_group_id(0)] = sum;
  }
})";

constexpr int count = 437;
constexpr int group_size = 100;
constexpr int groups = 5;

template <class T>
cl::Buffer buffer_of(tf::Buffer<T>& buffer) {
  return cl::Buffer(tf::opencl_memory(buffer.data()).buffer, true);
}

bool agrees_with_the_cpu(const tf::Executor& device) {
  std::vector<float> values(count);
  for (int i = 0; i < count; ++i) values[i] = std::sin(static_cast<float>(i)) * static_cast<float>(i);
  auto in = tf::to_device(device, values);
  tf::Buffer<cl_uint> positives(device, {groups});
  tf::Buffer<float> sums(device, {groups});

  cl::CommandQueue queue(tf::opencl_queue(device), true);
  const cl::Program program(queue.getInfo<CL_QUEUE_CONTEXT>(),
                            std::string(tf::opencl_collectives_source()) + source, true);
  cl::KernelFunctor<cl::Buffer, cl_uint, cl::Buffer, cl::Buffer> count_and_sum(program, "count_and_sum");
  count_and_sum(cl::EnqueueArgs(queue, groups * group_size, group_size), buffer_of(in), count,
                buffer_of(positives), buffer_of(sums));

  const std::vector counted = positives.to_vector();
  const std::vector summed = sums.to_vector();
  bool agrees = true;
  for (int group = 0; group < groups; ++group) {
    const auto part =
        std::span(values).subspan(group * group_size, std::min(count - group * group_size, group_size));
    const float on_cpu = tf::reduce(tf::on_cpu(), part, tf::sum);
    std::printf("%3zu values, %2u positive: %.9g, and on the CPU %.9g\n", part.size(), counted[group],
                summed[group], on_cpu);
    agrees &= summed[group] == on_cpu &&
              counted[group] == std::ranges::count_if(part, [](float x) { return x > 0; });
  }
  return agrees;
}

}  // namespace

int main() {
  constexpr int skipped = 77;
  const auto devices = tf::devices();
  const auto first = std::ranges::find_if(
      devices, [](const tf::Device& device) { return device.name.starts_with("opencl"); });
  std::printf("%s: %s\n", first->name.c_str(), first->description.c_str());
  if (!first->available) return skipped;
  return agrees_with_the_cpu(tf::on_opencl()) ? 0 : 1;
}
