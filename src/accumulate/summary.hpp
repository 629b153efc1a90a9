// All that is kept of a piece of some lines: the unrounded totals of its largest aligned blocks.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "accumulate/totals.hpp"

namespace treefold::detail {

// Positions in a line.
struct Stretch {
  std::int64_t first;
  std::int64_t length;
};

// The blocks that a stretch is summed up by: at most two for each bit of its length, or one if the totals
// join freely.
std::vector<Stretch> blocks_of(const Job& job, Stretch stretch);

struct Block {
  Stretch stretch;
  std::shared_ptr<const Bytes> totals;  // shared, so that a summary is cheap to copy
};

// In the line's order.
using Summary = std::vector<Block>;

// Adds the block that comes next, and joins those that it completes.
void push_block(const Job& job, Summary& summary, Block block);

// The totals of whole lines, from a summary that starts at position 0 and is not empty.
std::shared_ptr<const Bytes> fold_summary(const Job& job, const Summary& summary);

}  // namespace treefold::detail
