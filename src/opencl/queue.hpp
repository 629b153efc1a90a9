// A command queue and what the library keeps for it: scratch buffers, and the record of faults. Every
// executor on the queue shares one of these.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <type_traits>
#include <vector>

#include "opencl/addresses.hpp"
#include "opencl/kernel_arguments.hpp"
#include "opencl/programs.hpp"

namespace treefold::detail::opencl {

struct Grid {
  std::int64_t groups;
  std::int64_t group_size;
};

class Queue {
 public:
  static std::shared_ptr<Queue> of(cl_command_queue queue);
  // The library's own, which lasts until the program ends.
  static std::shared_ptr<Queue> on_device(int index);

  explicit Queue(cl_command_queue queue);

  [[nodiscard]] cl_command_queue handle() const { return queue_.get(); }
  [[nodiscard]] const DeviceFacts& facts() const { return programs_->facts(); }
  Program& program(const Recipe& recipe) { return (*programs_)[recipe]; }

  // Held over kernels that pass something on through the record of faults, so that no other thread's come
  // between.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> lock() { return std::unique_lock(mutex_); }

  // `contents`, if any, are copied at once.
  OwnedBuffer allocate(std::size_t bytes, const void* contents = nullptr);
  // The queue runs in order, so the memory may be lent again as soon as `work` has been queued.
  void with_scratch(std::size_t bytes, const std::function<void(void*)>& work);

  // Throws unless the address is in a buffer of this context.
  [[nodiscard]] Location reach(const void* address, std::string_view what) const;
  // Both wait.
  void write(void* destination, const void* source, std::size_t bytes);
  void read(void* destination, const void* source, std::size_t bytes);

  // The record, for a kernel that may write a fault there.
  Array faults();
  // Waits, and throws the first fault since the last time.
  void finish();

  // Every kernel's first parameter, `first_group`, is left out.
  template <class... Arguments>
  void launch(Kernel& kernel, Grid grid, const Arguments&... arguments) {
    const std::scoped_lock lock(kernel.in_use);
    cl_uint index = 1;
    (pass(kernel, index, arguments), ...);
    enqueue(kernel, grid);
  }

 private:
  struct Scratch {
    OwnedBuffer buffer;
    std::size_t bytes;
  };

  static void pass_bytes(Kernel& kernel, cl_uint index, std::size_t bytes, const void* value);
  void pass(Kernel& kernel, cl_uint& index, const Array& array) const;
  template <class T>
  void pass(Kernel& kernel, cl_uint& index, const T& value) const {
    if constexpr (std::is_same_v<T, LocalBytes>) {
      pass_bytes(kernel, index++, value.bytes, nullptr);
    } else if constexpr (std::is_class_v<T>) {
      pass_bytes(kernel, index++, sizeof(value), &value);
    } else {
      const auto wide = static_cast<cl_long>(value);
      pass_bytes(kernel, index++, sizeof(wide), &wide);
    }
  }
  void enqueue(Kernel& kernel, Grid grid);
  void keep_order() const;
  Scratch borrow(std::size_t bytes);

  Owned<cl_command_queue> queue_;
  std::shared_ptr<Programs> programs_;
  bool out_of_order_;
  std::recursive_mutex mutex_;
  std::vector<Scratch> spare_;
  OwnedBuffer record_;
  std::atomic<bool> may_have_fault_ = false;
};

}  // namespace treefold::detail::opencl
