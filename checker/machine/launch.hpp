// What the blocks of a running kernel have in common.
#pragma once

#include "machine/operation.hpp"
#include "machine/region.hpp"
#include "machine/sites.hpp"

namespace treefold::check {

struct Launch {
  const Operation& operation;
  Context& kernel;
  Region& parameters;
  Nameplate& dynamic_shared;
  std::int64_t static_shared_bytes;
  std::uint64_t grid_workspace;  // where a cooperative launch's blocks meet, or 0
};

}  // namespace treefold::check
