// Stands in for src/cpu/scratch.cpp, and puts each allocation next to memory that no one may touch. Unlike a
// sanitizer it leaves the kernels as the optimiser made them, whose loads can reach further than the
// source's.
#include "cpu/guarded_memory.hpp"

#include <sys/mman.h>

#include <map>
#include <mutex>
#include <new>
#include <span>

#include "treefold/cpu/scratch.hpp"
#include "treefold/plan/divisor.hpp"

namespace treefold::detail::cpu {
namespace {

constexpr std::size_t guard_bytes = 1 << 20;

std::mutex mutex;
std::map<void*, std::span<char>> mappings;

}  // namespace

void* allocate(std::size_t bytes, std::size_t alignment) {
  constexpr std::size_t largest_page = 64 << 10;
  const std::size_t usable = round_up(bytes, largest_page);
  const std::size_t size = usable + 2 * guard_bytes;
  auto* const start = static_cast<char*>(mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (start == MAP_FAILED || mprotect(start + guard_bytes, usable, PROT_READ | PROT_WRITE) != 0)
    throw std::bad_alloc();
  char* const memory = start + guard_bytes + (test::guards_the_end ? usable - round_up(bytes, alignment) : 0);
  const std::scoped_lock lock(mutex);
  mappings[memory] = {start, size};
  return memory;
}

void release(void* memory) noexcept {
  const std::scoped_lock lock(mutex);
  if (const auto mapping = mappings.extract(memory)) munmap(mapping.mapped().data(), mapping.mapped().size());
}

}  // namespace treefold::detail::cpu
