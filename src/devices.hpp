// Each back end's part of `devices()`.
#pragma once

#include <vector>

#include "treefold/executor.hpp"

namespace treefold::detail {

Device cpu_device();
// One entry for each device, or a single one that says why there is none.
std::vector<Device> cuda_devices();
std::vector<Device> opencl_devices();

}  // namespace treefold::detail
