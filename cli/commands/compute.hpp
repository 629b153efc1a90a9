// `treefold reduce` and `treefold scan`.
#pragma once

#include <optional>
#include <string>

#include "computation.hpp"
#include "formats/files.hpp"
#include "placement.hpp"
#include "status.hpp"

namespace treefold::cli {

Status compute(const Source& source, const Computation& computation, const Placement& placement,
               const std::optional<std::string>& output);

}  // namespace treefold::cli
