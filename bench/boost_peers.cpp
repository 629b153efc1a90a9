#include "boost_peers.hpp"

#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>

#include "treefold/opencl.hpp"

namespace treefold::bench {
namespace {

namespace compute = boost::compute;

// An iterator does not keep its buffer.
struct Arrays {
  Arrays(const Executor& executor, const float* from, float* to)
      : queue(opencl_queue(executor)), in(opencl_memory(from).buffer), out(opencl_memory(to).buffer) {}

  static auto at(const compute::buffer& buffer, std::int64_t index) {
    return compute::make_buffer_iterator<float>(buffer, index);
  }

  compute::command_queue queue;
  compute::buffer in;
  compute::buffer out;
};

}  // namespace

Queued boost_reduce(const Executor& executor, const float* in, std::int64_t count, float* out) {
  return [arrays = Arrays(executor, in, out), count]() mutable {
    compute::reduce(Arrays::at(arrays.in, 0), Arrays::at(arrays.in, count), Arrays::at(arrays.out, 0),
                    arrays.queue);
  };
}

Queued boost_scan(const Executor& executor, const float* in, std::int64_t count, float* out) {
  return [arrays = Arrays(executor, in, out), count]() mutable {
    compute::inclusive_scan(Arrays::at(arrays.in, 0), Arrays::at(arrays.in, count), Arrays::at(arrays.out, 0),
                            arrays.queue);
  };
}

std::vector<Queued> opencl_copies(const Executor& executor, const float* in, std::int64_t count, float* out) {
  Arrays arrays(executor, in, out);
  compute::kernel kernel = compute::kernel::create_with_source(
      "__kernel void copy(__global const float4* in, __global float4* out) { out[get_global_id(0)] = "
      "in[get_global_id(0)]; }",
      "copy", arrays.queue.get_context());
  kernel.set_args(arrays.in, arrays.out);
  return {
      [=]() mutable { arrays.queue.enqueue_copy_buffer(arrays.in, arrays.out, 0, 0, count * sizeof(float)); },
      [=]() mutable { arrays.queue.enqueue_1d_range_kernel(kernel, 0, count / 4, 0); }};
}

bool is_a_cpu(const Executor& executor) {
  return compute::command_queue(opencl_queue(executor)).get_device().type() == CL_DEVICE_TYPE_CPU;
}

}  // namespace treefold::bench
