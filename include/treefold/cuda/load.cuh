// Brings a tile from its source into shared memory.
#pragma once

#include <cstdint>

#include "treefold/cuda/deal.cuh"
#include "treefold/cuda/registers.cuh"
#include "treefold/cuda/straddled.cuh"
#include "treefold/cuda/walk.cuh"

namespace treefold::detail::gpu {

// Those that a kernel has code for. The shifted and the dealt, which cut vectors up, take many registers.
enum class Grains : std::uint8_t { ordinary, cut, all };

template <class Types, Grains grains>
class TileLoader {
 public:
  TREEFOLD_DEVICE TileLoader(const TilePlan& plan, const Tile& tile)
      : plan_(plan), walk_(plan.load), tile_(tile) {}

  // Every thread of the block must call this. The tile is there when it returns.
  template <class Source>
  TREEFOLD_DEVICE void load(const Source& source) const {
    if constexpr (grains == Grains::ordinary) {
      start_loading(source);
    } else if constexpr (grains == Grains::cut) {
      cut_vectors(reinterpret_cast<const Bits*>(source.data));
    } else if (is_cut(walk_.grain)) {
      cut_vectors(reinterpret_cast<const Bits*>(source.data));
    } else {
      start_loading(source);
    }
    wait_for_copies();
    __syncthreads();
  }

 private:
  using Item = typename Types::Item;
  using Bits = Word<sizeof(Item)>;
  using Strand = gpu::Strand<Types>;
  static constexpr int chunk_items = Types::chunk_items;
  static constexpr bool is_narrow = sizeof(Item) < least_copy_bytes;
  // Loads through registers go out this many at a time, to overlap their latencies.
  static constexpr int batch_items = sizeof(Item) <= 4 ? 8 : divide_up<int>(32, sizeof(Item));
  static constexpr int batch_vectors = grains == Grains::cut ? walk_batch : walk_batch / 2;

  TREEFOLD_DEVICE void cut_vectors(const Bits* array) const {
    if constexpr (is_narrow) {
      if (walk_.grain == Grain::shifted) {
        return for_each_strand<Types>(plan_, walk_, tile_, tile_.origin.in,
                                      [&](Strand strand) { shift_vectors(array, strand); });
      }
    }
    DealtTile<Types, const Bits, batch_vectors>(plan_, walk_, tile_, array + tile_.origin.in).load();
  }

  template <class Source>
  TREEFOLD_DEVICE void start_loading(const Source& source) const {
    const auto walk = [&](const auto& move) {
      for_each_strand<Types>(plan_, walk_, tile_, tile_.origin.in, move);
    };
    if constexpr (Types::In::has_array && Types::has_vectors) {
      const auto* array = reinterpret_cast<const Bits*>(source.data);
      if (walk_.grain == Grain::vector) return walk([&](Strand strand) { copy_vectors(array, strand); });
      if (walk_.grain == Grain::transposed) return walk([&](Strand strand) { transpose(array, strand); });
      if constexpr (!is_narrow) {
        if (walk_.grain == Grain::item) return walk([&](Strand strand) { copy_items(array, strand); });
      }
    }
    walk([&](Strand strand) {
      if (walk_.grain == Grain::scattered) return gather(Types::In::of_items(source), strand);
      with_type(Types::In::of_items(source), [&](const auto& typed) {
        std::int64_t next = strand.offset;
        convert_items<walk_batch>(typed, strand, [&](bool moves_on) {
          const std::int64_t offset = next;
          if (moves_on) next += walk_.array.stride;
          return offset;
        });
      });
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
        strand.template for_each_slot<batch>(
            walk_, valid, [&](int step, int slot) { shared_at<Item>(slot) = items[step]; });
        strand.advance(walk_, valid);
      }
    });
  }

  TREEFOLD_DEVICE void copy_vectors(const Bits* array, Strand strand) const {
    strand.take_steps(walk_, array, strand.partial_steps(walk_, tile_),
                      [](int slot, const Bits* from) { start_copy<vector_bytes>(slot, from); });
    copy_chunks_by_item(array, strand);
  }

  TREEFOLD_DEVICE void copy_chunks_by_item(const Bits* array, Strand strand) const {
#pragma unroll 1
    for (; strand.steps > 0; strand.advance(walk_)) {
#pragma unroll 1
      for (int k = 0; k < ::min(tile_.positions - strand.position, chunk_items); ++k)
        shared_at<Bits>(strand.slot(walk_) + k * Types::item_bytes) = array[strand.offset + k];
    }
  }

  // A line's last chunk is filled up with what follows it in the array, which nothing then reads.
  TREEFOLD_DEVICE void shift_vectors(const Bits* array, Strand strand) const {
    constexpr int batch = batch_vectors / 2;
    if (strand.offset < walk_.first_safe ||
        strand.offset + (strand.steps - 1) * walk_.array.stride > walk_.last_safe)
      return copy_chunks_by_item(array, strand);
#pragma unroll 1
    for (; strand.steps > 0; strand.advance(walk_, batch)) {
      Straddled chunks[batch];
      const Bits* from = array + strand.offset;
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        chunks[step] = Straddled::at(from);
        if (step + 1 < strand.steps) from += walk_.array.stride;
      }
#pragma unroll
      for (int step = 0; step < batch; ++step) {
        const uint4 chunk = chunks[step].cut();
        if (step < strand.steps) shared_at<uint4>(strand.slot(walk_, step)) = chunk;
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
        if (step < strand.steps) chunks[step].write(strand.slot(walk_, step));
      }
    }
  }

  // `take_offset(moves_on)` gives each step's. Steps past the end repeat the last, so that no branch keeps a
  // load from being issued early.
  template <int batch, class Source, class TakeOffset>
  TREEFOLD_DEVICE void convert_items(const Source& source, Strand strand,
                                     const TakeOffset& take_offset) const {
#pragma unroll 1
    for (; strand.steps > 0; strand.advance(walk_, batch)) {
      Item items[batch];
#pragma unroll
      for (int step = 0; step < batch; ++step)
        items[step] = convert<Item>(source(take_offset(step + 1 < strand.steps)));
      strand.template for_each_slot<batch>(walk_, strand.steps,
                                           [&](int step, int slot) { shared_at<Item>(slot) = items[step]; });
    }
  }

  template <class Source>
  TREEFOLD_DEVICE void gather(const Source& source, Strand strand) const {
#pragma unroll 1
    while (strand.steps > 0) {
      ScatteredPlace place(plan_, tile_, strand);
      Strand stretch = strand;
      if (walk_.scattered.extent == 0) stretch.steps = 1;
      strand.advance(walk_, stretch.steps);
      if constexpr (Types::In::has_array && (sizeof(Item) == 4 || sizeof(Item) == 8)) {
        if (walk_.plain) {
#pragma unroll 1
          for (; stretch.steps > 0; stretch.advance(walk_), place.advance(walk_.scattered))
            start_copy<sizeof(Item)>(stretch.slot(walk_),
                                     reinterpret_cast<const Bits*>(source.data) + place.offset);
          continue;
        }
      }
      with_type(source, [&](const auto& typed) {
        convert_items<4>(typed, stretch, [&](bool moves_on) {
          const std::int64_t offset = place.offset;
          if (moves_on) place.advance(walk_.scattered);
          return offset;
        });
      });
    }
  }

  const TilePlan& plan_;
  const Walk& walk_;
  const Tile& tile_;
};

}  // namespace treefold::detail::gpu
