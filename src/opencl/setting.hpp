// What an executor's calls are queued with.
#pragma once

#include <algorithm>
#include <memory>
#include <string_view>

#include "opencl/contract.hpp"
#include "opencl/plan.hpp"
#include "opencl/queue.hpp"

namespace treefold::detail::opencl {

struct Setting {
  std::shared_ptr<Queue> queue;
  Tuning tuning;
  DifferentBits different_bits;

  // Launches a kernel that takes any size of work-group, with at least so many work-items.
  template <class... Arguments>
  void for_each(std::int64_t items, Program& program, std::string_view name,
                const Arguments&... arguments) const {
    Kernel& kernel = program.kernel(name);
    const std::int64_t group_size = std::min(tuning.group_size, kernel.max_group_size);
    queue->launch(kernel, {divide_up(items, group_size), group_size}, arguments...);
  }
};

}  // namespace treefold::detail::opencl
