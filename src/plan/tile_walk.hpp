// Plans how a block's threads cover a tile in one array.
#pragma once

#include "plan/grid.hpp"
#include "treefold/plan/tiles.hpp"

namespace treefold::detail::gpu {

// `plan` has its tile's shape filled in.
// Whether the input's lines are narrow items that tiles can load as shifted vectors.
bool can_shift(const Lines& lines, const Request& request);

Walk plan_walk(const TilePlan& plan, const Lines& lines, const Request& request, Operand operand,
               const Tuning& tuning);

}  // namespace treefold::detail::gpu
