#include "treefold/cpu/scratch.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include "treefold/core/message.hpp"

namespace treefold::detail::cpu {

void* allocate(std::size_t bytes, std::size_t alignment) {
  constexpr std::size_t huge_page_bytes = 2 << 20;
  const bool big = bytes >= 2 * huge_page_bytes;
  void* memory = nullptr;
  if (posix_memalign(&memory, std::max(alignment, big ? huge_page_bytes : cache_line_bytes), bytes) != 0)
    fail(ErrorKind::memory, "cpu: out of memory: cannot allocate ", bytes, " bytes");
#ifdef MADV_HUGEPAGE
  // Only advice: the memory is as good if the kernel declines.
  if (big) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

void release(void* memory) noexcept { std::free(memory); }

}  // namespace treefold::detail::cpu
