// `treefold reduce` and `treefold scan`.
#pragma once

#include <optional>
#include <string>

#include "computation.hpp"
#include "formats/files.hpp"
#include "status.hpp"

namespace treefold::cli {

struct Placement {
  std::string device = "auto";
  std::optional<int> threads = std::nullopt;  // only the CPU has them, so they settle "auto"
};

Status compute(const Source& source, const Computation& computation, const Placement& placement,
               const std::optional<std::string>& output);

}  // namespace treefold::cli
