#include "commands/compute.hpp"

#include "build_info.hpp"

namespace treefold::cli {
namespace {

Executor executor_for(const Placement& placement) {
  if (placement.threads) {
    if (placement.device != "auto" && placement.device != "cpu") {
      fail("--threads is for the CPU, but --device is {}", placement.device);
    }
    return on_cpu({.threads = *placement.threads});
  }
  try {
    return on_device(placement.device);
  } catch (const Error& error) {
    fail("{}", with_build_note(placement.device, error.what()));
  }
}

}  // namespace

Status compute(const Source& source, const Computation& computation, const Placement& placement,
               const std::optional<std::string>& output) {
  const Destination destination(output);
  const Executor executor = executor_for(placement);
  const AnyBuffer result = computation.run(executor, load(source));
  destination.save(result);
  return Status::done;
}

}  // namespace treefold::cli
