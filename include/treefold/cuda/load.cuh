// Brings a tile from its source into shared memory.
#pragma once

#include <cstdint>

#include "treefold/cuda/registers.cuh"
#include "treefold/cuda/walk.cuh"

namespace treefold::detail::gpu {

template <class Types>
class TileLoader {
 public:
  TREEFOLD_DEVICE TileLoader(const TilePlan& plan, const Tile& tile)
      : plan_(plan), walk_(plan.load), tile_(tile) {}

  // Every thread of the block must call this. The tile is there when it returns.
  template <class Source>
  TREEFOLD_DEVICE void load(const Source& source) const {
    start_loading(source);
    wait_for_copies();
    __syncthreads();
  }

 private:
  using Item = typename Types::Item;
  using Bits = Word<sizeof(Item)>;
  static constexpr int chunk_items = Types::chunk_items;
  // Loads through registers go out this many at a time, to overlap their latencies.
  static constexpr int batch_items = sizeof(Item) <= 4 ? 8 : divide_up<int>(32, sizeof(Item));

  template <class Source>
  TREEFOLD_DEVICE void start_loading(const Source& source) const {
    const auto walk = [&](const auto& move) {
      for_each_strand<Types>(plan_, walk_, tile_, tile_.origin.in, move);
    };
    if constexpr (Types::In::has_array && Types::has_vectors) {
      const auto* array = reinterpret_cast<const Bits*>(source.data);
      if (walk_.grain == Grain::vector) return walk([&](Strand strand) { copy_vectors(array, strand); });
      if (walk_.grain == Grain::transposed) return walk([&](Strand strand) { transpose(array, strand); });
      if constexpr (sizeof(Item) >= 4) {
        if (walk_.grain == Grain::item) return walk([&](Strand strand) { copy_items(array, strand); });
      }
    }
    walk([&](Strand strand) {
      if (walk_.grain == Grain::scattered) return gather(Types::In::of_items(source), strand);
      with_type(Types::In::of_items(source), [&](const auto& typed) { convert_items(typed, strand); });
    });
  }

  template <class Function, class First, class Second>
  TREEFOLD_DEVICE void start_loading(const Mapped<Function, First, Second>& source) const {
    constexpr int batch =
        input_bytes<Mapped<Function, First, Second>> + sizeof(Item) <= 16 ? 8 : (sizeof(Item) <= 32 ? 4 : 1);
    // Along a line of several axes the elements are not evenly spaced.
    const bool scattered = walk_.grain == Grain::scattered;
    for_each_strand<Types>(plan_, walk_, tile_, tile_.origin.in, [&](Strand strand) {
#pragma unroll 1
      while (strand.steps > 0) {
        Offsets place = {strand.offset, 0, 0, strand.second_offset};
        if (scattered) place = place + place_in_line(plan_, tile_.first + strand.position);
        const int valid = scattered ? 1 : ::min(strand.steps, batch);
        Item items[batch] = {};
        load_mapped<batch>(source, place, Offsets{walk_.array.stride, 0, 0, walk_.second.stride}, valid,
                           items);
#pragma unroll
        for (int step = 0; step < batch; ++step) {
          if (step < valid) shared_at<Item>(strand.slot + step * walk_.slot_stride) = items[step];
        }
        strand.advance(walk_, valid);
      }
    });
  }

  TREEFOLD_DEVICE void copy_vectors(const Bits* array, Strand strand) const {
    strand.take_steps(walk_, array, strand.partial_steps(walk_, tile_, chunk_items),
                      [](int slot, const Bits* from) { start_copy<vector_bytes>(slot, from); });
#pragma unroll 1
    for (; strand.steps > 0; strand.advance(walk_)) {
#pragma unroll 1
      for (int k = 0; k < tile_.positions - strand.position; ++k) {
        shared_at<Bits>(strand.slot + k * Types::item_bytes) = array[strand.offset + k];
      }
    }
  }

  TREEFOLD_DEVICE void copy_items(const Bits* array, Strand strand) const {
    strand.take_steps(walk_, array, 0,
                      [](int slot, const Bits* from) { start_copy<sizeof(Item)>(slot, from); });
  }

  TREEFOLD_DEVICE void transpose(const Bits* array, Strand strand) const {
    constexpr int batch = divide_up(batch_items, chunk_items);
#pragma unroll 1
    for (; strand.steps > 0; strand.advance(walk_, batch)) {
      Chunk<Bits, chunk_items> chunks[batch] = {};
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        const int left = strand.items_left(walk_, tile_, step);
        const Bits* from = array + strand.offset + step * walk_.array.stride;
#pragma unroll
        for (int k = 0; k < chunk_items; ++k, from += walk_.array.position) {
          if (k < left) chunks[step].item[k] = *from;
        }
      }
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        if (step < strand.steps) chunks[step].write(strand.slot + step * walk_.slot_stride);
      }
    }
  }

  template <class Source>
  TREEFOLD_DEVICE void convert_items(const Source& source, Strand strand) const {
    constexpr int batch = 8;
#pragma unroll 1
    for (; strand.steps > 0; strand.advance(walk_, batch)) {
      // Steps past the end repeat the last, so that no branch keeps a load from being issued early.
      Item items[batch];
      std::int64_t offset = strand.offset;
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        items[step] = convert<Item>(source(offset));
        if (step + 1 < strand.steps) offset += walk_.array.stride;
      }
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        if (step < strand.steps) shared_at<Item>(strand.slot + step * walk_.slot_stride) = items[step];
      }
    }
  }

  template <class Source>
  TREEFOLD_DEVICE void gather(const Source& source, Strand strand) const {
    take_scattered_steps<&Offsets::in>(plan_, walk_, tile_, strand, [&](int slot, std::int64_t offset) {
      if constexpr (Types::In::has_array && (sizeof(Item) == 4 || sizeof(Item) == 8)) {
        if (walk_.plain)
          return start_copy<sizeof(Item)>(slot, reinterpret_cast<const Bits*>(source.data) + offset);
      }
      with_type(source, [&](const auto& typed) { shared_at<Item>(slot) = convert<Item>(typed(offset)); });
    });
  }

  const TilePlan& plan_;
  const Walk& walk_;
  const Tile& tile_;
};

}  // namespace treefold::detail::gpu
