// How every call on several ranks starts: they compare what they were asked, and count their rows.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "treefold/ranks.hpp"

namespace treefold::detail::ranks {

struct Claim {
  std::string call;  // all that must be the same on every rank
  std::int64_t rows = 0;
};

struct RowCounts {
  std::int64_t lower;  // on the lower ranks
  std::int64_t higher;
};

// Throws on all ranks if `own` throws on any, or if the claims differ.
RowCounts agree(Channel& channel, const std::function<Claim()>& own);

}  // namespace treefold::detail::ranks
