// CUB's radix sort, which is stable.
#include <cub/device/device_radix_sort.cuh>

#include "cuda/for_each.cuh"
#include "cuda/sort_pairs.hpp"

namespace treefold::detail::gpu {

template <class Word>
void sort_pairs(const Backend& backend, const PairSort<Word>& sort) {
  if (sort.count == 0) return;
  std::size_t bytes = 0;
  const auto call = [&](void* scratch) {
    on_its_stream(backend, [&](cudaStream_t stream) {
      // CUB would take an earlier failure of the caller's, long since handled, for its own.
      static_cast<void>(cudaGetLastError());
      check(cub::DeviceRadixSort::SortPairs(scratch, bytes, sort.keys, sort.sorted_keys, sort.values,
                                            sort.sorted_values, static_cast<Word>(sort.count), sort.first_bit,
                                            sort.end_bit, stream),
            "sort ", sort.count, " keys");
    });
  };
  call(nullptr);  // only sets `bytes`
  backend.with_temporary(bytes, call);
}

template void sort_pairs(const Backend&, const PairSort<std::uint32_t>&);
template void sort_pairs(const Backend&, const PairSort<std::uint64_t>&);

}  // namespace treefold::detail::gpu
