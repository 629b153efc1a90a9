// Small numbers that stand for a place in the code, and for a thread.
#pragma once

#include <cstdint>

namespace treefold::check {

// An instruction, with the calls that led to it.
using Site = std::uint32_t;
inline constexpr Site no_site = 0;

// Counts the blocks of all launches, from 1. A copy takes one as well.
using Serial = std::uint32_t;

struct ThreadId {
  Serial block;
  int thread;  // within the block, with x fastest
  bool operator==(const ThreadId&) const = default;
};

}  // namespace treefold::check
