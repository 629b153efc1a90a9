#include "accumulate/summary.hpp"

#include <bit>

namespace treefold::detail {
namespace {

bool are_halves_of_one(Stretch earlier, Stretch later) {
  return earlier.length == later.length && earlier.first / earlier.length % 2 == 0;
}

Block joined(const Job& job, const Block& earlier, const Block& later) {
  return {{earlier.stretch.first, earlier.stretch.length + later.stretch.length},
          std::make_shared<const Bytes>(combine_totals(job, *earlier.totals, *later.totals))};
}

}  // namespace

std::vector<Stretch> blocks_of(const Job& job, Stretch stretch) {
  std::vector<Stretch> blocks;
  for (auto [first, left] = stretch; left > 0; first += blocks.back().length, left -= blocks.back().length) {
    auto length = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(left)));
    if (first != 0) length = std::min(length, first & -first);
    blocks.push_back({first, joins_freely(job) ? left : length});
  }
  return blocks;
}

void push_block(const Job& job, Summary& summary, Block block) {
  for (; !summary.empty() && (joins_freely(job) || are_halves_of_one(summary.back().stretch, block.stretch));
       summary.pop_back())
    block = joined(job, summary.back(), block);
  summary.push_back(std::move(block));
}

std::shared_ptr<const Bytes> fold_summary(const Job& job, const Summary& summary) {
  Block rest = summary.back();
  for (auto block = summary.rbegin() + 1; block != summary.rend(); ++block) rest = joined(job, *block, rest);
  return rest.totals;
}

}  // namespace treefold::detail
