// Finds the runs of equal keys. A first pass marks where they start and counts them, a chunk to a warp. The
// counts are scanned, and a second pass turns the marks into offsets. The end of the keys counts as the start
// of one more run.
#include "cuda/dispatch.hpp"
#include "cuda/for_each.cuh"
#include "temporary.hpp"
#include "treefold/cuda/staging.cuh"
#include "treefold/cuda/warp_tree.cuh"

namespace treefold::detail::gpu {
namespace {

// A word of marks for each lane.
constexpr int chunk_keys = warp_size * warp_size;
constexpr int block_chunks = max_block_threads / warp_size;

// Key is any integer of the keys' size.
template <class Key>
struct Chunks {
  RunSearch search;
  unsigned* marks;
  int* counts;
  std::int64_t* runs_before;

  // `first` is as `for_each_index` gives it.
  TREEFOLD_DEVICE static std::int64_t chunk_at(std::int64_t first) {
    return (first - thread_index()) / chunk_keys + warp_index();
  }
  [[nodiscard]] TREEFOLD_DEVICE const Key* key_at(std::int64_t element) const {
    return search.keys.as<Key>() + element * search.keys.step;
  }
};

template <class Key>
struct MarkRuns : Chunks<Key> {
  TREEFOLD_DEVICE void operator()(std::int64_t first) const {
    constexpr int batch = 8;
    const std::int64_t chunk = this->chunk_at(first);
    const std::int64_t element = chunk * chunk_keys + lane_index();
    const std::int64_t step = this->search.keys.step;
    const std::int64_t left = this->search.elements - element;
    const int valid = left < 0 ? -1 : clamped(left, chunk_keys);
    const Key* key = this->key_at(element);
    unsigned word = 0;
#pragma unroll 1
    for (int row = 0; row < warp_size; row += batch) {
      Key own[batch] = {};
      Key before[batch] = {};
#pragma unroll
      for (int k = 0; k < batch; ++k, key += step * warp_size) {
        if ((row + k) * warp_size >= valid) continue;
        own[k] = *key;
        before[k] = key[row + k > 0 || element > 0 ? -step : 0];
      }
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        const bool starts =
            own[k] != before[k] || (row + k) * warp_size == valid || (row + k == 0 && element == 0);
        const unsigned marked = __ballot_sync(whole_warp, starts);
        if (row + k == lane_index()) word = marked;
      }
    }
    this->marks[chunk * warp_size + lane_index()] = word;
    const unsigned runs = reduce_lanes(Sum<unsigned>{}, static_cast<unsigned>(__popc(word)));
    if (lane_index() == 0) this->counts[chunk] = static_cast<int>(runs);
  }
};

template <class Key>
struct WriteRuns : Chunks<Key> {
  FaultSink faults;

  // The starts go through shared memory, so that neighbouring lanes write neighbouring runs.
  TREEFOLD_DEVICE void operator()(std::int64_t first) const {
    __shared__ std::uint16_t staged[block_chunks][chunk_keys];
    std::uint16_t* starts = staged[warp_index()];
    const std::int64_t chunk = this->chunk_at(first);
    const std::int64_t before = this->runs_before[chunk];
    unsigned word = this->marks[chunk * warp_size + lane_index()];
    const auto own = static_cast<unsigned>(__popc(word));
    const unsigned through = LaneTree<unsigned>(Sum<unsigned>{}, &own, lane_index()).prefix();
    const unsigned runs = shuffle(through, warp_size - 1);
    for (unsigned place = through - own; word != 0; word &= word - 1)
      starts[place++] =
          static_cast<std::uint16_t>(lane_index() * warp_size + __ffs(static_cast<int>(word)) - 1);
    __syncwarp();
    for (unsigned run = lane_index(); run < runs; run += warp_size)
      write(before + run, chunk * chunk_keys + starts[run]);
    __syncwarp();
  }

  TREEFOLD_DEVICE void write(std::int64_t run, std::int64_t element) const {
    const RunSearch& to = this->search;
    if (run <= to.room) {
      if (to.offsets.is_wide()) {
        to.offsets.as<std::int64_t>()[run] = element;
      } else {
        to.offsets.as<std::int32_t>()[run] = static_cast<std::int32_t>(element);
      }
    }
    if (element == to.elements) {
      *to.count = run;
      if (run > to.room) faults.report({FaultKind::run_count, DType::int64, to.call, 0, run, to.room});
    } else if (run < to.room && to.run_keys.data != nullptr) {
      to.run_keys.as<Key>()[run * to.run_keys.step] = *this->key_at(element);
    }
  }
};

template <class Key>
void find_runs_of(const Backend& backend, const RunSearch& search) {
  const std::int64_t chunks = round_up(search.elements / chunk_keys + 1, block_chunks);
  const Room rooms[] = {
      {chunks * warp_size, sizeof(unsigned)}, {chunks, sizeof(int)}, {chunks, sizeof(std::int64_t)}};
  with_temporaries(backend, rooms, [&](const auto& arrays) {
    const Chunks<Key> all = {search, static_cast<unsigned*>(arrays[0]), static_cast<int*>(arrays[1]),
                             static_cast<std::int64_t*>(arrays[2])};
    for_each_index<warp_size>(backend, chunks * chunk_keys, MarkRuns<Key>{all});
    Axes along;
    along.push_back({chunks, {1, 1, 0, 0}});
    const Job job = {Family::sum, Op::sum, all.counts, DType::int32, all.runs_before, DType::int64};
    backend.scan(job, plan_lines({}, along, {}, LineOrder::fixed), ScanKind::exclusive);
    for_each_index<warp_size>(backend, chunks * chunk_keys, WriteRuns<Key>{all, fault_sink(backend)});
  });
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
