// Host memory, for buffers and for the kernels' working arrays.
#pragma once

#include <cstddef>
#include <cstdint>

namespace treefold::detail::cpu {

inline constexpr std::size_t cache_line_bytes = 64;

// Aligned to a cache line, or to `alignment` if that is more. Throws ErrorKind::memory.
void* allocate(std::size_t bytes, std::size_t alignment = cache_line_bytes);
void release(void* memory) noexcept;

// An uninitialised array of a trivially copyable type, allocated when first used. Small ones stay off the
// heap.
template <class T>
class Scratch {
 public:
  explicit Scratch(std::int64_t size) : bytes_(static_cast<std::size_t>(size) * sizeof(T)) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (bytes_ > sizeof(small_)) release(data_);
  }

  T* data() {
    if (data_ == nullptr) data_ = bytes_ > sizeof(small_) ? allocate(bytes_, alignof(T)) : small_;
    return static_cast<T*>(data_);
  }

 private:
  alignas(cache_line_bytes) alignas(T) std::byte small_[4096];
  std::size_t bytes_;
  void* data_ = nullptr;
};

}  // namespace treefold::detail::cpu
