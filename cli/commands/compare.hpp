// `treefold compare`.
#pragma once

#include "computation.hpp"
#include "formats/files.hpp"
#include "status.hpp"

namespace treefold::cli {

// Runs on every device, and on the CPU with each instruction set and several thread counts.
Status compare(const Source& source, const Computation& computation);

}  // namespace treefold::cli
