// What cudaDeviceGetAttribute says of the card.
#pragma once

#include "report/card.hpp"

namespace treefold::check {

// Those of cudaDeviceAttr that are not 0.
enum class Attribute : int {
  threads_per_block = 1,
  block_x = 2,
  block_y = 3,
  block_z = 4,
  grid_x = 5,
  grid_y = 6,
  grid_z = 7,
  shared_per_block = 8,
  constant_bytes = 9,
  warp_size = 10,
  pitch = 11,
  registers_per_block = 12,
  clock_rate = 13,
  texture_alignment = 14,
  overlaps_copies = 15,
  multiprocessors = 16,
  maps_host_memory = 19,
  concurrent_kernels = 31,
  memory_clock_rate = 36,
  bus_width = 37,
  l2_bytes = 38,
  threads_per_multiprocessor = 39,
  copy_engines = 40,
  unified_addressing = 41,
  major = 75,
  minor = 76,
  shared_per_multiprocessor = 81,
  registers_per_multiprocessor = 82,
  managed_memory = 83,
  concurrent_managed_access = 89,
  uses_host_pointers = 91,
  cooperative_launch = 95,
  shared_per_block_opt_in = 97,
  registers_host_memory = 99,
  blocks_per_multiprocessor = 106,
  reserved_shared_per_block = 111,
  memory_pools = 115
};

std::int64_t value_of(Attribute attribute, const Card& card);

}  // namespace treefold::check
