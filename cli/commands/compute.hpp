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

// Starts MPI only to fail with the other ranks, so that there is one message.
Status refuse_on_all_ranks(const std::string& message);

}  // namespace treefold::cli
