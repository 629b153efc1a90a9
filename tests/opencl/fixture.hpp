// The library's first OpenCL device, as a user of the Khronos bindings sees it.
#pragma once

#include <CL/opencl.hpp>
#include <string>

#include "support/backends.hpp"
#include "support/expect_error.hpp"
#include "treefold/treefold.hpp"

namespace treefold::test {

class OnOpenCl : public testing::Test {
 protected:
  void SetUp() override { require_opencl(); }

  static cl::CommandQueue own_queue() { return cl::CommandQueue(opencl_queue(on_opencl()), true); }
  static cl::Context own_context() { return own_queue().getInfo<CL_QUEUE_CONTEXT>(); }
  static cl::Device device() { return own_queue().getInfo<CL_QUEUE_DEVICE>(); }

  static cl::Program built(const std::string& source, const char* options = "") {
    const cl::Program program(own_context(), source);
    try {
      program.build(options);
    } catch (const cl::BuildError& error) {
      throw std::runtime_error(error.getBuildLog().at(0).second);
    }
    return program;
  }

  template <class T>
  static cl::Buffer buffer_of(Buffer<T>& buffer) {
    return cl::Buffer(opencl_memory(buffer.data()).buffer, true);
  }
};

}  // namespace treefold::test
