// Takes a scanned tile from shared memory to its sink. The stores are streaming, which leaves L2 to the
// input.
#pragma once

#include <cstdint>

#include "treefold/cuda/deal.cuh"
#include "treefold/cuda/staging.cuh"
#include "treefold/cuda/walk.cuh"

namespace treefold::detail::gpu {

template <class Types>
class TileStorer {
 public:
  TREEFOLD_DEVICE TileStorer(const TilePlan& plan, const Tile& tile)
      : plan_(plan), walk_(plan.store), tile_(tile) {}

  // Every thread of the block must call this, once it has written its results.
  template <class Sink>
  TREEFOLD_DEVICE void store(const Sink& sink) const {
    __syncthreads();
    const auto walk = [&](const auto& move) {
      for_each_strand<Types>(plan_, walk_, tile_, tile_.origin.out, move);
    };
    if constexpr (Types::Out::has_array && Types::has_vectors) {
      auto* array = reinterpret_cast<Bits*>(sink.data);
      if (walk_.grain == Grain::vector) return walk([&](Strand strand) { copy_vectors(array, strand); });
      if constexpr (Types::cuts_vectors) {
        if (walk_.grain == Grain::dealt)
          return DealtTile<Types, Bits, 2>(plan_, walk_, tile_, array + tile_.origin.out).store();
      }
      if (walk_.grain == Grain::transposed) return walk([&](Strand strand) { transpose(array, strand); });
      if (walk_.grain == Grain::item) return walk([&](Strand strand) { copy_items(array, strand); });
    }
    walk([&](Strand strand) {
      with_type(Types::Out::of_items(sink), [&](const auto& typed) { convert_items(typed, strand); });
    });
  }

 private:
  using Item = typename Types::Out::Item;
  using Bits = Word<sizeof(Item)>;
  using Strand = gpu::Strand<Types>;
  static constexpr int chunk_items = Types::chunk_items;
  static_assert(sizeof(Item) == Types::item_bytes, "a scan's results take the place of its items");

  TREEFOLD_DEVICE void copy_vectors(Bits* array, Strand strand) const {
    strand.take_steps(walk_, array, strand.partial_steps(walk_, tile_),
                      [](int slot, Bits* to) { store_streaming(to, shared_at<uint4>(slot)); });
    transpose(array, strand);
  }

  TREEFOLD_DEVICE void copy_items(Bits* array, Strand strand) const {
    strand.take_steps(walk_, array, 0,
                      [](int slot, Bits* to) { store_streaming(to, shared_at<Bits>(slot)); });
  }

  TREEFOLD_DEVICE void transpose(Bits* array, Strand strand) const {
#pragma unroll 1
    for (; strand.steps > 0; strand.advance(walk_)) {
      const auto chunk = Chunk<Bits, chunk_items>::read(strand.slot(walk_));
      const int left = tile_.positions - strand.position;
      Bits* to = array + strand.offset;
#pragma unroll
      for (int k = 0; k < chunk_items; ++k, to += walk_.array.position) {
        if (k < left) store_streaming(to, chunk.item[k]);
      }
    }
  }

  template <class Sink>
  TREEFOLD_DEVICE void convert_items(const Sink& sink, Strand strand) const {
#pragma unroll 1
    for (; strand.steps > 0; strand.advance(walk_)) {
      std::int64_t offset = strand.offset;
      if (walk_.grain == Grain::scattered) {
        offset += place_in_line(plan_, tile_.first + strand.position).out;
      }
      sink(offset, shared_at<Item>(strand.slot(walk_)));
    }
  }

  const TilePlan& plan_;
  const Walk& walk_;
  const Tile& tile_;
};

}  // namespace treefold::detail::gpu
