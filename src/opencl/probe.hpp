// Finds the devices, and asks them what they can do.
#pragma once

#include <vector>

#include "opencl/facts.hpp"
#include "opencl/loader.hpp"

namespace treefold::detail::opencl {

// Those of every platform, GPUs first. Throws, saying why, if there is none.
const std::vector<cl_device_id>& every_device();

DeviceFacts facts_of(cl_device_id device);

}  // namespace treefold::detail::opencl
