#include "commands/compute.hpp"

namespace treefold::cli {

Status compute(const Source& source, const Computation& computation, const Placement& placement,
               const Target& target, const StreamOptions& /*streaming*/) {
  const Destination destination(target);
  const Executor executor = executor_for(placement);
  const AnyBuffer result = computation.run(executor, load(source));
  destination.save(result);
  return Status::done;
}

}  // namespace treefold::cli
