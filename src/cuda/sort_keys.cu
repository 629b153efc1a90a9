// Groups elements by key.
#include <algorithm>
#include <bit>

#include "cuda/dispatch.hpp"
#include "cuda/for_each.cuh"
#include "cuda/sort_pairs.hpp"
#include "temporary.hpp"

namespace treefold::detail::gpu {
namespace {

// Copies the keys into words, where one with no group becomes `stray`.
template <class Word>
struct PrepareKeys {
  static constexpr int items = 4;

  KeySort sort;
  IndexArray row_offsets;  // of a matrix, or none
  std::int64_t rows;
  std::int64_t stray;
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
      keys[element] = static_cast<Word>(counts && in_range ? given[k] : stray);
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
  // A key that is a fault may go to any group. That saves a bit, and for 2^8 or 2^16 groups a whole pass.
  const bool leaves_out = sort.out_of_range == FaultKind::none || sort.rows != nullptr;
  const std::int64_t stray = leaves_out ? sort.groups : 0;
  const auto highest = static_cast<std::uint64_t>(std::max(sort.groups - 1, stray));
  const auto bits = static_cast<int>(std::bit_width(highest | 1));
  const Room words = {sort.elements, sizeof(Word)};
  with_temporaries(
      backend, {words, words, sort.carried != nullptr ? Room{} : words}, [&](const auto& arrays) {
        auto* keys = static_cast<Word*>(arrays[0]);
        auto* sorted_keys = static_cast<Word*>(arrays[1]);
        auto* indices = sort.carried != nullptr ? nullptr : static_cast<Word*>(arrays[2]);
        const Segments rows = sort.rows != nullptr ? *sort.rows : Segments{};
        for_each_index<PrepareKeys<Word>::items>(
            backend, sort.elements,
            PrepareKeys<Word>{sort, rows.offsets, rows.count, stray, keys, indices, fault_sink(backend)});
        sort_pairs<Word>(backend, {sort.elements, keys,
                                   indices != nullptr ? indices : static_cast<const Word*>(sort.carried),
                                   sorted_keys, order, 0, bits});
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
