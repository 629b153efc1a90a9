// The limits of the GPU that is played.
#pragma once

#include <cstdint>

namespace treefold::check {

struct Card {
  int architecture;  // 90 for sm_90
  std::int64_t threads_per_block;
  std::int64_t registers_per_block;
  std::int64_t shared_per_block;         // in bytes, unless a kernel opts in to more
  std::int64_t shared_per_block_opt_in;  // if it does
  std::int64_t grid_x;
  std::int64_t threads_per_multiprocessor;
  std::int64_t blocks_per_multiprocessor;
  std::int64_t registers_per_multiprocessor;
  std::int64_t shared_per_multiprocessor;
  // Few, since programs size their grids by it and every thread takes time.
  std::int64_t multiprocessors;
  // The blocks that can wait for each other are those that fit on this many, as on the largest real card.
  std::int64_t most_multiprocessors;
};

// Throws std::runtime_error, and lists the architectures that there are, if this is none of them.
Card card_for(int architecture);

}  // namespace treefold::check
