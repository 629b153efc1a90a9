// Finds the runs of equal keys, with CUB's selection.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/tabulate_output_iterator.h>

#include <cub/device/device_select.cuh>

#include "cuda/dispatch.hpp"
#include "cuda/for_each.cuh"
#include "temporary.hpp"

namespace treefold::detail::gpu {
namespace {

// The end of the keys counts as the start of one more run. Key is any integer of the keys' size.
template <class Key>
struct StartsRun {
  const Key* keys;
  std::int64_t step;
  std::int64_t elements;

  TREEFOLD_DEVICE bool operator()(std::int64_t element) const {
    return element == 0 || element >= elements || keys[element * step] != keys[(element - 1) * step];
  }
};

template <class Key>
struct WriteRun {
  RunSearch search;
  FaultSink faults;

  TREEFOLD_DEVICE void operator()(std::int64_t run, std::int64_t element) const {
    if (run <= search.room) {
      if (search.offsets.is_wide()) {
        static_cast<std::int64_t*>(search.offsets.data)[run] = element;
      } else {
        static_cast<std::int32_t*>(search.offsets.data)[run] = static_cast<std::int32_t>(element);
      }
    }
    if (element == search.elements) {
      *search.count = run;
      if (run > search.room)
        faults.report({FaultKind::run_count, DType::int64, search.call, 0, run, search.room});
    } else if (run < search.room && search.run_keys.data != nullptr) {
      static_cast<Key*>(search.run_keys.data)[run * search.run_keys.step] =
          static_cast<const Key*>(search.keys.data)[element * search.keys.step];
    }
  }
};

template <class Key>
void find_runs_of(const Backend& backend, const RunSearch& search) {
  const auto runs = thrust::make_tabulate_output_iterator(WriteRun<Key>{search, fault_sink(backend)});
  const auto select = [&](void* scratch, std::size_t& bytes, void* selected) {
    run_cub(backend, [&](cudaStream_t stream) {
      check(cub::DeviceSelect::If(
                scratch, bytes, thrust::counting_iterator<std::int64_t>(0), runs,
                static_cast<std::int64_t*>(selected), search.elements + 1,
                StartsRun<Key>{static_cast<const Key*>(search.keys.data), search.keys.step, search.elements},
                stream),
            "find the runs of ", search.elements, " keys");
    });
  };
  std::size_t bytes = 0;
  select(nullptr, bytes, nullptr);
  with_temporaries(backend, {{static_cast<std::int64_t>(bytes), 1}, {1, sizeof(std::int64_t)}},
                   [&](const auto& arrays) { select(arrays[0], bytes, arrays[1]); });
}

}  // namespace

void find_runs(const Backend& backend, const RunSearch& search) {
  switch (size_of(search.keys.dtype)) {
    case 1: return find_runs_of<std::uint8_t>(backend, search);
    case 2: return find_runs_of<std::uint16_t>(backend, search);
    case 4: return find_runs_of<std::uint32_t>(backend, search);
    default: return find_runs_of<std::uint64_t>(backend, search);
  }
}

}  // namespace treefold::detail::gpu
