// The instructions that differ between architectures, or that C++ cannot name.
#pragma once

#include <cstdint>

#include "treefold/core/arithmetic.hpp"
#include "treefold/plan/gpu_tuning.hpp"

#define TREEFOLD_DEVICE __device__ __forceinline__

// An sm_75 multiprocessor holds only four whole blocks.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
#define TREEFOLD_KERNEL(blocks) __global__ __launch_bounds__(max_block_threads, (blocks) < 4 ? (blocks) : 4)
#else
#define TREEFOLD_KERNEL(blocks) __global__ __launch_bounds__(max_block_threads, blocks)
#endif

namespace treefold::detail::gpu {

// An opaque value that moves in one access.
template <int bytes>
using Word =
    std::conditional_t<bytes == 1, unsigned char,
                       std::conditional_t<bytes == 2, unsigned short,
                                          std::conditional_t<bytes == 4, unsigned,
                                                             std::conditional_t<bytes == 8, uint2, uint4>>>>;

// These three are for the library's kernels, whose blocks have one dimension.
TREEFOLD_DEVICE int thread_index() { return static_cast<int>(threadIdx.x); }
TREEFOLD_DEVICE int lane_index() { return static_cast<int>(threadIdx.x % 32); }
TREEFOLD_DEVICE int warp_index() { return static_cast<int>(threadIdx.x / 32); }

// The lane, and the lanes before it, in a block of any shape.
TREEFOLD_DEVICE unsigned lane_id() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

TREEFOLD_DEVICE unsigned lanes_before() {
  unsigned mask;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(mask));
  return mask;
}

// The same number, but the compiler works out again whatever follows from it, and does not keep that in
// registers from an earlier use.
TREEFOLD_DEVICE int afresh(int number) {
  asm volatile("" : "+r"(number));
  return number;
}

// A slot is a 32-bit address in shared memory. With pointers, sm_90 code works out the base again at each
// use.
TREEFOLD_DEVICE int shared_base() {
  extern __shared__ uint4 dynamic_shared[];
  return static_cast<int>(__cvta_generic_to_shared(dynamic_shared));
}

// Of static shared memory. The asm makes the compiler keep it, and not work it out again at each use.
TREEFOLD_DEVICE int slot_of(const void* shared) {
  auto slot = static_cast<int>(__cvta_generic_to_shared(shared));
  asm("" : "+r"(slot));
  return slot;
}

template <class T>
TREEFOLD_DEVICE T& shared_at(int slot) {
  return *static_cast<T*>(__cvta_shared_to_generic(static_cast<unsigned>(slot)));
}

// From sm_90 on, a kernel may start while the one before it in the stream is ending. Every kernel must call
// one of these two before it reads or writes global memory.
TREEFOLD_DEVICE void wait_and_hold_back_later_work() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// This one also lets the next kernel start, and wait here in its turn.
TREEFOLD_DEVICE void wait_for_earlier_work() {
  wait_and_hold_back_later_work();
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Starts to copy one word to shared memory. It has arrived after `wait_for_copies`.
template <int bytes>
TREEFOLD_DEVICE void start_copy(int slot, const void* from) {
#if __CUDA_ARCH__ >= 800
  if constexpr (bytes == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(slot), "l"(from) : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(slot), "l"(from), "n"(bytes) : "memory");
  }
#else
  shared_at<Word<bytes>>(slot) = *static_cast<const Word<bytes>*>(from);
#endif
}

// The same, but marks the line as the first to leave L2.
template <int bytes>
TREEFOLD_DEVICE void start_streaming_copy(int slot, const void* from) {
#if __CUDA_ARCH__ >= 800
  std::uint64_t policy;
  asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
  asm volatile("cp.async.ca.shared.global.L2::cache_hint [%0], [%1], %2, %3;" ::"r"(slot), "l"(from),
               "n"(bytes), "l"(policy)
               : "memory");
#else
  start_copy<bytes>(slot, from);
#endif
}

TREEFOLD_DEVICE void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

// Marks the line as the first to leave L2, which keeps the cache for the input.
template <class T>
TREEFOLD_DEVICE void store_streaming(void* address, T value) {
  const auto word = bits_as<Word<sizeof(T)>>(value);
  if constexpr (sizeof(T) == 1) {
    asm volatile("st.global.cs.u8 [%0], %1;" ::"l"(address), "r"(unsigned{word}));
  } else if constexpr (sizeof(T) == 2) {
    asm volatile("st.global.cs.u16 [%0], %1;" ::"l"(address), "h"(word));
  } else if constexpr (sizeof(T) == 4) {
    asm volatile("st.global.cs.u32 [%0], %1;" ::"l"(address), "r"(word));
  } else if constexpr (sizeof(T) == 8) {
    asm volatile("st.global.cs.v2.u32 [%0], {%1, %2};" ::"l"(address), "r"(word.x), "r"(word.y));
  } else {
    asm volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(address), "r"(word.x), "r"(word.y),
                 "r"(word.z), "r"(word.w));
  }
}

// The compiler sees no further into this one. If it knew that a load might repeat the one before, it would
// make it wait for that one's result.
TREEFOLD_DEVICE uint4 load_vector(const void* address) {
  uint4 vector;
  asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(vector.x), "=r"(vector.y), "=r"(vector.z), "=r"(vector.w)
               : "l"(address));
  return vector;
}

// As `store_streaming`, for an integer of 32 or 64 bits.
template <class T>
TREEFOLD_DEVICE T load_streaming(const T* address) {
  T value;
  if constexpr (sizeof(T) == 4) {
    asm volatile("ld.global.cs.u32 %0, [%1];" : "=r"(value) : "l"(address));
  } else {
    asm volatile("ld.global.cs.u64 %0, [%1];" : "=l"(value) : "l"(address));
  }
  return value;
}

// A hint. Both arguments are multiples of 16.
TREEFOLD_DEVICE void prefetch_to_l2([[maybe_unused]] std::uintptr_t address, [[maybe_unused]] int bytes) {
#if __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address), "r"(bytes) : "memory");
#endif
}

// The same for one sector.
TREEFOLD_DEVICE void prefetch_to_l2(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

// Atomic at device scope, and ordering nothing.
TREEFOLD_DEVICE std::uint64_t load_relaxed(const std::uint64_t* address) {
  std::uint64_t value;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(address) : "memory");
  return value;
}

TREEFOLD_DEVICE void store_relaxed(std::uint64_t* address, std::uint64_t value) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(address), "l"(value) : "memory");
}

// Calls `body(count)`, compiled a second time without bounds checks for when there are `whole` or more.
template <int whole, class Body>
TREEFOLD_DEVICE void with_count(int count, const Body& body) {
  if (count >= whole) {
    body(whole);
  } else {
    body(count);
  }
}

// Any trivially copyable value as 32-bit words.
template <class T>
struct Words {
  static constexpr int count = (sizeof(T) + 3) / 4;
  std::uint32_t word[count];

  TREEFOLD_DEVICE static Words of(const T& value) {
    Words words{};
    __builtin_memcpy(words.word, &value, sizeof(T));
    return words;
  }
  [[nodiscard]] TREEFOLD_DEVICE T value() const {
    T result;
    __builtin_memcpy(static_cast<void*>(&result), word, sizeof(T));
    return result;
  }
};

// `condition ? a : b` can choose between addresses, which would move an array out of registers.
template <class T>
TREEFOLD_DEVICE T choose(bool condition, const T& a, const T& b) {
  const auto first = Words<T>::of(a);
  auto chosen = Words<T>::of(b);
#pragma unroll
  for (int k = 0; k < Words<T>::count; ++k) chosen.word[k] = condition ? +first.word[k] : +chosen.word[k];
  return chosen.value();
}

inline constexpr unsigned whole_warp = 0xffffffff;

// Every lane of the warp must call it.
template <class T>
TREEFOLD_DEVICE T shuffle_xor(const T& value, int lane_mask) {
  auto words = Words<T>::of(value);
#pragma unroll
  for (std::uint32_t& word : words.word) word = __shfl_xor_sync(whole_warp, word, lane_mask);
  return words.value();
}

// Likewise.
TREEFOLD_DEVICE unsigned bits_of_any_lane(unsigned bits) {
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync(whole_warp, bits);
#else
#pragma unroll
  for (int distance = 1; distance < warp_size; distance *= 2) bits |= shuffle_xor(bits, distance);
  return bits;
#endif
}

// An inclusive scan, which every lane must call. A shuffle says whether its source exists, but no intrinsic
// passes that on.
TREEFOLD_DEVICE std::uint32_t running_sum_of_lanes(std::uint32_t value) {
#pragma unroll
  for (int distance = 1; distance < warp_size; distance *= 2) {
    asm volatile(
        "{ .reg .pred exists; .reg .b32 other; shfl.sync.up.b32 other|exists, %0, %1, 0, 0xffffffff;"
        "  @exists add.u32 %0, other, %0; }"
        : "+r"(value)
        : "r"(distance));
  }
  return value;
}

// The value of lane `source`, counted within the caller's part of `width` lanes. Every lane of `mask` must
// call it.
template <class T>
TREEFOLD_DEVICE T shuffle(const T& value, int source, unsigned mask = whole_warp, int width = warp_size) {
  // Even the intrinsic takes a float as words, and one that is updated under a condition then costs a copy
  // each time.
  if constexpr (std::is_same_v<T, float>) {
    float result;
    asm volatile("shfl.sync.idx.b32 %0, %1, %2, %3, %4;"
                 : "=f"(result)
                 : "f"(value), "r"(source), "r"((warp_size - width) << 8 | 31), "r"(mask));
    return result;
  } else if constexpr (std::is_same_v<T, double>) {
    double result;
    asm volatile(
        "{ .reg .b32 low, high; mov.b64 {low, high}, %1;"
        "  shfl.sync.idx.b32 low, low, %2, %3, %4; shfl.sync.idx.b32 high, high, %2, %3, %4;"
        "  mov.b64 %0, {low, high}; }"
        : "=d"(result)
        : "d"(value), "r"(source), "r"((warp_size - width) << 8 | 31), "r"(mask));
    return result;
  } else {
    auto words = Words<T>::of(value);
#pragma unroll
    for (std::uint32_t& word : words.word) word = __shfl_sync(mask, word, source, width);
    return words.value();
  }
}

}  // namespace treefold::detail::gpu
