#include "placement.hpp"

#include "build_info.hpp"
#include "status.hpp"

namespace treefold::cli {

Executor executor_for(const Placement& placement) {
  if (placement.threads) {
    if (placement.device != "auto" && placement.device != "cpu") {
      fail("--threads is for the CPU, but --device is {}", placement.device);
    }
    return on_cpu({.threads = *placement.threads});
  }
  try {
    return on_device(placement.device, {}, {.accept_different_bits = placement.accept_different_bits});
  } catch (const Error& error) {
    fail("{}", with_build_note(placement.device, error.what()));
  }
}

}  // namespace treefold::cli
