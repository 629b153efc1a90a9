// Moves a tile of a few interleaved lines that has no gaps in its array. Threads take the array's aligned
// vectors, wherever those fall among the lines. Their number makes each step a whole number of runs long, so
// an item of a thread's vector stays in its line, at a fixed stride in shared memory.
#pragma once

#include <cstdint>

#include "treefold/cuda/tile.cuh"

namespace treefold::detail::gpu {

// `Bits` is an item's word, and const for loading. `batch` vectors go through registers together.
template <class Types, class Bits, int batch>
class DealtTile {
 public:
  TREEFOLD_DEVICE DealtTile(const TilePlan& plan, const Walk& walk, const Tile& tile, Bits* line_start)
      : plan_(plan),
        walk_(walk),
        array_(line_start + tile.first * walk.array.position),
        items_(tile.positions * walk.first_base.value()),
        head_(::min(static_cast<int>(-reinterpret_cast<std::uintptr_t>(array_) % vector_bytes / sizeof(Bits)),
                    items_)),
        vectors_(static_cast<int>(static_cast<unsigned>(items_ - head_) / width)) {}

  TREEFOLD_DEVICE void load() const {
    if (const int stray = stray_item(); stray < items_) {
      if constexpr (sizeof(Item) >= least_copy_bytes) {
        start_copy<sizeof(Item)>(slot_of(stray), array_ + stray);
      } else {
        shared_at<Item>(slot_of(stray)) = array_[stray];
      }
    }
    for_each_batch([&](const Bits* first, int vector, int skipped) {
      // Steps past the end repeat the last, which takes fewer registers than leaving them out.
      Vector loaded[batch];
      const auto* from = reinterpret_cast<const uint4*>(first);
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        loaded[step] = Vector::of(load_vector(from));
        if (vector + (step + 1) * walk_.threads < vectors_) from += walk_.threads;
      }
      for_each_item(vector, skipped, [&](int step, int k, Item& staged) {
        staged = static_cast<Item>(loaded[step].word[k / in_word] >> bit_of(k));
      });
    });
  }

  TREEFOLD_DEVICE void store() const {
    for_each_batch([&](Bits* to, int vector, int skipped) {
      Vector gathered[batch] = {};
      for_each_item(vector, skipped, [&](int step, int k, Item& staged) {
        gathered[step].word[k / in_word] |= unsigned{staged} << bit_of(k);
      });
      for_each_step(vector, [&](int step) {
        store_streaming(reinterpret_cast<uint4*>(to) + step * walk_.threads, gathered[step].value());
      });
    });
    if (const int stray = stray_item(); stray < items_)
      store_streaming(array_ + stray, shared_at<Item>(slot_of(stray)));
  }

 private:
  static constexpr int width = Types::chunk_items;
  using Item = std::remove_const_t<Bits>;
  // As an array of narrow items, a vector would take a register for each.
  using Vector = Words<uint4>;
  static constexpr int in_word = 4 / sizeof(Item);

  TREEFOLD_DEVICE static int bit_of(int k) { return k % in_word * (32 / in_word); }

  [[nodiscard]] TREEFOLD_DEVICE int slot_of(int item) const {
    const int line = walk_.first_base.take_digit(item);
    return shared_base() + line * plan_.line_bytes + Types::slot_of(item);
  }
  // The first threads take the items before the first vector and after the last.
  [[nodiscard]] TREEFOLD_DEVICE int stray_item() const {
    return thread_index() + (thread_index() < head_ ? 0 : vectors_ * width);
  }

  template <class Visitor>
  TREEFOLD_DEVICE void for_each_batch(const Visitor& visitor) const {
    if (thread_index() >= walk_.threads) return;
#pragma unroll 1
    for (int vector = thread_index(), skipped = 0; vector < vectors_;
         vector += batch * walk_.threads, skipped += batch * walk_.slot_stride)
      visitor(array_ + (head_ + vector * width), vector, skipped);
  }

  template <class Visitor>
  TREEFOLD_DEVICE void for_each_step(int vector, const Visitor& visitor) const {
#pragma unroll
    for (int step = 0; step < batch; ++step) {
      if (step == 0 || vector + step * walk_.threads < vectors_) visitor(step);
    }
  }

  template <class Visitor>
  TREEFOLD_DEVICE void for_each_item(int vector, int skipped, const Visitor& visitor) const {
#pragma unroll
    for (int k = 0; k < width; ++k) {
      const int slot = slot_of(head_ + afresh(thread_index()) * width + k) + skipped;
      for_each_step(vector,
                    [&](int step) { visitor(step, k, shared_at<Item>(slot + step * walk_.slot_stride)); });
    }
  }

  const TilePlan& plan_;
  const Walk& walk_;
  Bits* array_;
  int items_;
  int head_;
  int vectors_;
};

}  // namespace treefold::detail::gpu
