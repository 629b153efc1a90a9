// Plans and runs the pass that presort.hpp describes.
#include <array>
#include <bit>
#include <numeric>

#include "cuda/dispatch.hpp"
#include "cuda/for_each.cuh"
#include "cuda/sort_pairs.hpp"
#include "temporary.hpp"
#include "treefold/cuda/staging.cuh"
#include "treefold/plan/tiles.hpp"

namespace treefold::detail::gpu {
namespace {

constexpr int tile_items = 1 << presort_tile_bits;

// How often a gather would fetch one stretch of values from main memory, for some that are evenly spaced.
struct CountFetches {
  static constexpr int samples = 1024;
  static constexpr int stretch = 16;

  KeySort sort;
  int reach_bits;
  std::uint8_t* fetches;

  TREEFOLD_DEVICE void operator()(std::int64_t sample) const {
    const std::int64_t first = sample * (sort.elements - stretch) / samples;
    std::int64_t turns[stretch];
    int count = 0;
#pragma unroll
    for (int k = 0; k < stretch; ++k) {
      const std::int64_t key = sort.keys[first + k];
      turns[k] = is_below(key, sort.groups) ? sort.offsets.as<std::int32_t>()[key] >> reach_bits : -1;
      bool is_new = turns[k] >= 0;
#pragma unroll
      for (int earlier = 0; earlier < k; ++earlier) is_new &= turns[earlier] != turns[k];
      count += is_new ? 1 : 0;
    }
    fetches[sample] = static_cast<std::uint8_t>(count);
  }
};

bool is_scattered(const Backend& backend, const KeySort& sort, const Tuning& tuning) {
  std::array<std::uint8_t, CountFetches::samples> fetches = {};
  backend.with_temporary(fetches.size(), [&](void* room) {
    for_each_index(backend, CountFetches::samples,
                   CountFetches{sort, tuning.gather_reach_bits, static_cast<std::uint8_t*>(room)});
    backend.copy_to_host(fetches.data(), room, fetches.size());
  });
  return std::accumulate(fetches.begin(), fetches.end(), 0) >= tuning.presort_fetches * CountFetches::samples;
}

struct Number {
  std::uint32_t* numbers;

  TREEFOLD_DEVICE void operator()(std::int64_t k) const { numbers[k] = static_cast<std::uint32_t>(k); }
};

// The copy holds the first chunk of every tile, then the second, and so on. Chunks that are needed at about
// the same time then lie in few pages, which is worth 15%.
TREEFOLD_DEVICE unsigned place_in_copy(unsigned tiles, unsigned tile, unsigned item) {
  constexpr unsigned chunk_items = 128;
  return (item / chunk_items * tiles + tile) * chunk_items + item % chunk_items;
}

// Takes the elements tile by tile, and in the grouping's order within each.
struct RecordPlace {
  std::int64_t elements;
  unsigned tiles;
  const std::uint32_t* indices;  // among the values
  const std::uint32_t* ranks;    // in the grouping's order
  std::uint16_t* within_tiles;
  std::uint32_t* order;

  TREEFOLD_DEVICE void operator()(std::int64_t k) const {
    within_tiles[k] = static_cast<std::uint16_t>(k < elements ? indices[k] % tile_items : 0);
    if (k < elements) order[ranks[k]] = place_in_copy(tiles, k / tile_items, k % tile_items);
  }
};

struct TileSort {
  Grid grid;
  const std::uint16_t* within_tiles;
};

template <class Item>
TREEFOLD_KERNEL(resident_presort_blocks)
void sort_tiles(const __grid_constant__ TileSort plan, const __grid_constant__ PresortArrays arrays,
                const Board /*board*/) {
  constexpr int width = 4;
  constexpr int steps = tile_items / (width * max_block_threads);
  struct alignas(width * sizeof(std::uint16_t)) Indices {
    std::uint16_t of[width];
  };
  // A caller's allocator promises no more than a vector's alignment.
  struct alignas(sizeof(Item) < 4 ? width * sizeof(Item) : vector_bytes) Items {
    Item of[width];
  };
  const std::int64_t first = std::int64_t{blockIdx.x} * tile_items;
  const int count = clamped(arrays.elements - first, tile_items);
  const Item* values = static_cast<const Item*>(arrays.values) + first * arrays.step;
  Item* tile = &shared_at<Item>(shared_base());
  // A kernel that started beside this one would keep its division of the SM's memory, which leaves the gather
  // too little L1: that costs 45%.
  wait_and_hold_back_later_work();

#pragma unroll 8
  for (int k = thread_index(); k < count; k += max_block_threads) {
    if constexpr (sizeof(Item) >= least_copy_bytes) {
      start_copy<sizeof(Item)>(shared_base() + k * sizeof(Item), values + k * arrays.step);
    } else {
      tile[k] = values[k * arrays.step];
    }
  }
  const auto item_of = [](int step) { return (step * max_block_threads + thread_index()) * width; };
  Indices indices[steps];
#pragma unroll
  for (int step = 0; step < steps; ++step)
    indices[step] = *reinterpret_cast<const Indices*>(plan.within_tiles + first + item_of(step));
  wait_for_copies();
  __syncthreads();

#pragma unroll
  for (int step = 0; step < steps; ++step) {
    Items items;
#pragma unroll
    for (int k = 0; k < width; ++k) items.of[k] = tile[indices[step].of[k]];
    static_cast<Items*>(arrays.copy)[place_in_copy(gridDim.x, blockIdx.x, item_of(step)) / width] = items;
  }
}

}  // namespace

Presort plan_presort(const Backend& backend, const KeySort& sort, const Keep& keep, const Tuning& tuning) {
  if (sort.order.is_wide() || sort.elements < CountFetches::stretch ||
      sort.elements * most_presorted_bytes < tuning.least_presort_bytes ||
      !is_scattered(backend, sort, tuning))
    return {};
  const std::int64_t places = round_up<std::int64_t>(sort.elements, tile_items);
  auto* within_tiles = static_cast<std::uint16_t*>(keep(places * sizeof(std::uint16_t)));
  auto* order = static_cast<std::uint32_t*>(keep(sort.elements * sizeof(std::uint32_t)));
  const Room words = {sort.elements, sizeof(std::uint32_t)};
  with_temporaries(backend, {words, words}, [&](const auto& arrays) {
    auto* indices = static_cast<std::uint32_t*>(arrays[0]);
    auto* ranks = static_cast<std::uint32_t*>(arrays[1]);
    for_each_index(backend, sort.elements, Number{order});  // `order` is spare until the sort is done
    sort_pairs<std::uint32_t>(
        backend, {sort.elements, sort.order.as<std::uint32_t>(), order, indices, ranks, presort_tile_bits,
                  static_cast<int>(std::bit_width(static_cast<std::uint64_t>(places)))});
    for_each_index(backend, places,
                   RecordPlace{sort.elements, static_cast<unsigned>(places / tile_items), indices, ranks,
                               within_tiles, order});
  });
  return {places, tuning.least_presort_bytes, within_tiles, {order, DType::int32}};
}

void presort(const Backend& backend, const Presort& presort, const PresortArrays& arrays) {
  const TileSort plan = {{static_cast<int>(presort.places / tile_items), max_block_threads,
                          tile_items * arrays.element_bytes, 0},
                         presort.within_tiles};
  switch (arrays.element_bytes) {
    case 1: return launch_plan(backend, &sort_tiles<std::uint8_t>, plan, arrays);
    case 2: return launch_plan(backend, &sort_tiles<std::uint16_t>, plan, arrays);
    case 4: return launch_plan(backend, &sort_tiles<std::uint32_t>, plan, arrays);
    default: return launch_plan(backend, &sort_tiles<std::uint64_t>, plan, arrays);
  }
}

}  // namespace treefold::detail::gpu
