#include "runtime/attributes.hpp"

#include "machine/memory.hpp"

namespace treefold::check {

std::int64_t value_of(Attribute attribute, const Card& card) {
  switch (attribute) {
    case Attribute::threads_per_block:
    case Attribute::block_x:
    case Attribute::block_y: return card.threads_per_block;
    case Attribute::block_z: return 64;
    case Attribute::grid_x: return card.grid_x;
    case Attribute::grid_y:
    case Attribute::grid_z: return 65535;
    case Attribute::shared_per_block: return card.shared_per_block;
    case Attribute::shared_per_block_opt_in: return card.shared_per_block_opt_in;
    case Attribute::reserved_shared_per_block: return card.architecture >= 80 ? reserved_shared_bytes : 0;
    case Attribute::registers_per_block: return card.registers_per_block;
    case Attribute::multiprocessors: return card.multiprocessors;
    case Attribute::threads_per_multiprocessor: return card.threads_per_multiprocessor;
    case Attribute::blocks_per_multiprocessor: return card.blocks_per_multiprocessor;
    case Attribute::shared_per_multiprocessor: return card.shared_per_multiprocessor;
    case Attribute::registers_per_multiprocessor: return card.registers_per_multiprocessor;
    case Attribute::major: return card.architecture / 10;
    case Attribute::minor: return card.architecture % 10;
    case Attribute::warp_size: return warp_size;
    case Attribute::constant_bytes: return 65536;
    case Attribute::pitch: return INT32_MAX;
    case Attribute::texture_alignment: return 512;
    // Made up, for the programs that divide by them.
    case Attribute::clock_rate:
    case Attribute::memory_clock_rate: return 1'000'000;
    case Attribute::bus_width: return 256;
    case Attribute::l2_bytes: return 4 << 20;
    case Attribute::copy_engines: return 2;
    case Attribute::overlaps_copies:
    case Attribute::maps_host_memory:
    case Attribute::concurrent_kernels:
    case Attribute::unified_addressing:
    case Attribute::managed_memory:
    case Attribute::concurrent_managed_access:
    case Attribute::uses_host_pointers:
    case Attribute::cooperative_launch:
    case Attribute::registers_host_memory:
    case Attribute::memory_pools: return 1;
  }
  return 0;
}

}  // namespace treefold::check
