// `treefold reduce` and `treefold scan`.
#pragma once

#include <optional>
#include <string>

#include "computation.hpp"
#include "formats/destination.hpp"
#include "formats/files.hpp"
#include "placement.hpp"
#include "status.hpp"
#include "streaming/options.hpp"

namespace treefold::cli {

Status compute(const Source& source, const Computation& computation, const Placement& placement,
               const Target& target, const StreamOptions& streaming);

}  // namespace treefold::cli
