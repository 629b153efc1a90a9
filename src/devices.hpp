// Each back end's part of `devices()`.
#pragma once

#include <vector>

#include "treefold/executor.hpp"

namespace treefold::detail {

Device cpu_device();
// One entry for each GPU, or a single one that says why there is none.
std::vector<Device> cuda_devices();

}  // namespace treefold::detail
