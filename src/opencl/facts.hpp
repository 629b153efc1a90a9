// What a device says of itself. Plain data, so that the plans and the refusals can be tested with no device.
#pragma once

#include <cstdint>
#include <string>

namespace treefold::detail::opencl {

struct DeviceFacts {
  std::string name;   // as `on_device` takes it
  std::string model;  // its maker's name for it
  std::string why_unusable;

  bool is_cpu = false;
  bool has_fast_local_memory = true;
  std::int64_t compute_units = 1;
  std::int64_t max_group_size = 1;
  std::int64_t local_bytes = 0;
  std::int64_t max_buffer_bytes = 0;

  bool has_float64 = true;              // with all that IEEE 754 asks
  bool rounds_to_nearest = true;        // float32, with infinities and NaNs
  bool keeps_subnormals = true;         // of float32
  bool rounds_division_exactly = true;  // and square roots, of float32
};

}  // namespace treefold::detail::opencl
