// Groups elements by key, with CUB's radix sort, which is stable.
#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "cuda/dispatch.hpp"
#include "cuda/for_each.cuh"
#include "temporary.hpp"

namespace treefold::detail::gpu {
namespace {

// Copies the keys into words, where one with no group becomes the number of groups.
template <class Word>
struct PrepareKeys {
  static constexpr int items = 4;

  KeySort sort;
  IndexArray row_offsets;  // of a matrix, or none
  std::int64_t rows;
  Word* keys;
  Word* indices;  // unless something else is carried
  FaultSink faults;

  TREEFOLD_DEVICE void operator()(std::int64_t first) const {
    const auto element_of = [&](int k) { return first + k * max_block_threads; };
    std::int64_t given[items] = {};
    sort.keys.visit([&](const auto* array) {
#pragma unroll
      for (int k = 0; k < items; ++k) {
        if (element_of(k) >= sort.elements) continue;
        // NOLINTNEXTLINE(bugprone-signed-char-misuse): sign extension is meant
        given[k] = static_cast<std::int64_t>(array[element_of(k) * sort.keys.step]);
      }
    });
    const bool is_matrix = row_offsets.data != nullptr;
    const std::int64_t begin = is_matrix ? row_offsets.natural(0) : 0;
    const std::int64_t end = is_matrix ? row_offsets.natural(rows) : sort.elements;
#pragma unroll
    for (int k = 0; k < items; ++k) {
      const std::int64_t element = element_of(k);
      if (element >= sort.elements) break;
      const bool counts = element >= begin && element < end;
      const bool in_range = is_below(given[k], sort.groups);
      if (counts && !in_range && sort.out_of_range != FaultKind::none)
        faults.report({sort.out_of_range, sort.keys.dtype, sort.call, element, given[k], sort.groups});
      keys[element] = static_cast<Word>(counts && in_range ? given[k] : sort.groups);
      if (indices != nullptr) indices[element] = static_cast<Word>(element);
    }
  }
};

// A search for each group costs the same however the keys are spread.
template <class Word>
struct FindGroup {
  const Word* sorted_keys;
  std::int64_t elements;
  Word* offsets;

  TREEFOLD_DEVICE void operator()(std::int64_t group) const {
    offsets[group] = static_cast<Word>(
        first_failing(elements, [&](std::int64_t k) { return sorted_keys[k] < static_cast<Word>(group); }));
  }
};

// Even for bad offsets, the answer is one of the rows.
template <class Word>
struct FindRow {
  IndexArray offsets;
  std::int64_t rows;
  const Word* order;
  Word* sorted_rows;

  TREEFOLD_DEVICE void operator()(std::int64_t k) const {
    const auto element = static_cast<std::int64_t>(order[k]);
    sorted_rows[k] = static_cast<Word>(
        first_failing(rows - 1, [&](std::int64_t row) { return offsets.natural(row + 1) <= element; }));
  }
};

template <class Word>
void sort_as(const Backend& backend, const KeySort& sort) {
  auto* order = static_cast<Word*>(sort.order.data);
  const auto sort_pairs = [&](void* scratch, std::size_t& bytes, const Word* keys, Word* sorted_keys,
                              const Word* carried) {
    const auto bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(sort.groups | 1)));
    on_its_stream(backend, [&](cudaStream_t stream) {
      // CUB would take an earlier failure of the caller's, long since handled, for its own.
      static_cast<void>(cudaGetLastError());
      check(cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted_keys, carried, order,
                                            static_cast<Word>(sort.elements), 0, bits, stream),
            "sort ", sort.elements, " keys");
    });
  };
  std::size_t scratch_bytes = 0;
  sort_pairs(nullptr, scratch_bytes, nullptr, nullptr, nullptr);
  const Room words = {sort.elements, sizeof(Word)};
  const Room rooms[] = {
      words, words, sort.carried != nullptr ? Room{} : words, {static_cast<std::int64_t>(scratch_bytes), 1}};
  with_temporaries(backend, rooms, [&](const auto& arrays) {
    auto* keys = static_cast<Word*>(arrays[0]);
    auto* sorted_keys = static_cast<Word*>(arrays[1]);
    auto* indices = sort.carried != nullptr ? nullptr : static_cast<Word*>(arrays[2]);
    const Segments rows = sort.rows != nullptr ? *sort.rows : Segments{};
    for_each_index<PrepareKeys<Word>::items>(
        backend, sort.elements,
        PrepareKeys<Word>{sort, rows.offsets, rows.count, keys, indices, fault_sink(backend)});
    if (sort.elements > 0)
      sort_pairs(arrays[3], scratch_bytes, keys, sorted_keys,
                 indices != nullptr ? indices : static_cast<const Word*>(sort.carried));
    for_each_index(backend, sort.groups + 1,
                   FindGroup<Word>{sorted_keys, sort.elements, static_cast<Word*>(sort.offsets.data)});
    if (sort.rows != nullptr)
      for_each_index(
          backend, sort.elements,
          FindRow<Word>{rows.offsets, rows.count, order, static_cast<Word*>(sort.sorted_rows.data)});
  });
}

}  // namespace

void sort_keys(const Backend& backend, const KeySort& sort) {
  if (sort.rows != nullptr && !sort.rows->trusted) check_offsets(backend, *sort.rows);
  if (sort.order.is_wide()) return sort_as<std::uint64_t>(backend, sort);
  sort_as<std::uint32_t>(backend, sort);
}

}  // namespace treefold::detail::gpu
