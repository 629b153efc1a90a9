// Compiles programs on first use, and keeps them. All queues on one device of a context share these.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "opencl/loader.hpp"
#include "opencl/recipe.hpp"

namespace treefold::detail::opencl {

struct Kernel {
  std::string name;
  Owned<cl_kernel> handle;
  std::int64_t max_group_size = 1;
  std::int64_t own_local_bytes = 0;
  std::mutex in_use;  // from setting its arguments until it is queued
};

class Program {
 public:
  // Throws with the compiler's log if it does not build.
  Program(cl_context context, cl_device_id device, const DeviceFacts& facts, const Recipe& recipe);

  Kernel& kernel(std::string_view name);

 private:
  cl_device_id device_;
  Owned<cl_program> handle_;
  std::mutex mutex_;
  std::map<std::string, Kernel, std::less<>> kernels_;
};

class Programs {
 public:
  static std::shared_ptr<Programs> of(cl_context context, cl_device_id device);

  Programs(cl_context context, cl_device_id device);

  [[nodiscard]] cl_context context() const { return context_.get(); }
  [[nodiscard]] const DeviceFacts& facts() const { return facts_; }
  Program& operator[](const Recipe& recipe);

 private:
  Owned<cl_context> context_;
  cl_device_id device_;
  DeviceFacts facts_;
  std::mutex mutex_;
  std::map<Recipe, std::unique_ptr<Program>> built_;
};

}  // namespace treefold::detail::opencl
