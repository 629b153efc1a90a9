#include "formats/table/words.hpp"

#include <sys/mman.h>

#include <new>

#include "array.hpp"

namespace treefold::cli {

void Words::Unmap::operator()(std::uint64_t* block) const noexcept {
  munmap(block, block_words * sizeof *block);
}

// Not malloc, which may keep what is freed, and so hold the table twice while it is copied to its array.
void Words::grow() {
  constexpr std::size_t bytes = block_words * sizeof(std::uint64_t);
  check_fits_in_memory("the table so far", static_cast<double>((blocks_.size() + 1) * bytes));
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  // Page faults cost more than parsing short numbers does.
  if (!blocks_.empty()) madvise(memory, bytes, MADV_HUGEPAGE);
  next_ = blocks_.emplace_back(static_cast<std::uint64_t*>(memory)).get();
  end_ = next_ + block_words;
}

}  // namespace treefold::cli
